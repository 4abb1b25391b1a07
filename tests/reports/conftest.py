import os
from collections.abc import Iterator

import pytest
from runs import TOOLS, Ran, check, opsieve
from selenium import webdriver


@pytest.fixture(scope="session")
def browser() -> Iterator[webdriver.Firefox]:
    options = webdriver.FirefoxOptions()
    options.binary_location = str(TOOLS / "bin/FirefoxApp/firefox")
    options.add_argument("-headless")
    # It opens local files only, and is not to call home.
    options.set_preference("network.dns.disabled", True)
    service = webdriver.FirefoxService(
        str(TOOLS / "bin/geckodriver"),
        env={**os.environ, "LD_LIBRARY_PATH": str(TOOLS / "lib")},
    )
    with webdriver.Firefox(options, service) as driver:
        driver.set_window_size(1280, 900)
        yield driver


@pytest.fixture(scope="session")
def two_bugs(tmp_path_factory: pytest.TempPathFactory) -> list[Ran]:
    """Runs with two seeds of an operator that has two bugs."""
    runs = [
        check("planted", "two_bugs", "--seed", seed, out=tmp_path_factory.mktemp("run"))
        for seed in ("1", "2")
    ]
    assert [len(run.new) for run in runs] == [2, 2]
    return runs


@pytest.fixture(scope="session")
def markup(tmp_path_factory: pytest.TempPathFactory) -> Ran:
    """Operators with markup in their names and messages."""
    folder = tmp_path_factory.mktemp("markup")
    for i, op in enumerate(["refuses", "named*", "lambda*"]):
        run = check("markup", op, "--property", "agreement", out=folder / str(i))
        assert run.status == 1, run.text
    merged = opsieve("report", folder, out=tmp_path_factory.mktemp("merged"))
    assert merged.status == 1, merged.text
    return merged
