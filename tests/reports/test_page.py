"""report.html, in Firefox."""

import json
import shutil
from pathlib import Path

import pytest
from runs import Ran, edit, opsieve
from selenium.webdriver import Firefox
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait
from test_formats import MESSAGE, NAME


class Page:
    def __init__(self, browser: Firefox, run: Ran, elsewhere: Path) -> None:
        self.browser = browser
        # It needs no other file.
        self.file = shutil.copy(run.folder / "report.html", elsewhere / "alone.html")
        browser.get(self.file.as_uri())

    def one(self, selector: str):
        wait = WebDriverWait(self.browser, 30, poll_frequency=0.05)
        return wait.until(lambda b: b.find_element(By.CSS_SELECTOR, selector))

    def each(self, selector: str, value: str = "e.textContent") -> list:
        script = (
            f"return [...document.querySelectorAll(arguments[0])].map(e => {value})"
        )
        return self.browser.execute_script(script, selector)

    def choose(self, name: str, value: str) -> None:
        Select(self.one(f"#{name}")).select_by_value(value)

    def operators(self) -> list[str]:
        return self.each(".operator th", "e.firstChild.textContent")

    def open_findings(self) -> None:
        for i in range(len(self.each(".finding", "e.open = true"))):
            self.one(f".finding:nth-child({i + 1}) .body")


@pytest.fixture(scope="module")
def large(two_bugs: list[Ran], tmp_path_factory: pytest.TempPathFactory) -> Ran:
    """A real run, and 2,400 more operators: 400 of each kind."""
    kinds = {
        "passes": {"properties": {"agreement": {"passed": 9}, "bits": {"passed": 0}}},
        "both": {"properties": {"agreement": {"passed": 9}, "bits": {"passed": 2}}},
        "doubtful": {"properties": {"agreement": {"passed": 1, "inconclusive": 8}}},
        "refused": {"judged": 0, "unsupported": 9},
        "idle": {"judged": 0, "cases": 0},
        "pending": {"properties": {"agreement": {"passed": 8, "failed": True}}},
    }
    base = {"cases": 9, "meant_valid": 9, "judged": 9, "unsupported": 0, "seconds": 1}
    base["properties"] = {"agreement": {"passed": 0}}
    ops = [
        {**base, "op": f"x::{kind}_{i}", "backend": ("cpu", "vulkan")[i % 2], **own}
        for kind, own in kinds.items()
        for i in range(400)
    ]
    run = shutil.copytree(two_bugs[0].folder, tmp_path_factory.mktemp("large") / "run")
    edit(run / "summary.json", lambda summary: summary["ops"].extend(ops))
    return opsieve("report", run, out=run.parent / "merged")


def test_a_finding_has_its_call_explanation_repro_and_picture(
    browser, two_bugs, tmp_path
):
    page = Page(browser, two_bugs[0], tmp_path)
    assert page.one("h1").text == "2 new findings"
    page.one("#search").send_keys("contiguous")
    [folder] = [
        file.parent
        for file in two_bugs[0].folder.glob("findings/*/report.txt")
        if "Needs: self.contiguous" in file.read_text()
    ]
    page.one(".finding summary").click()
    assert "planted::two_bugs(\n    self: float32[2" in page.one(".call").text
    assert "Needs: self.contiguous = false" in page.one(".call").text
    assert page.one(".command pre").text.endswith(f"{folder}/case.json")
    assert (folder / "repro.py").read_text() in page.each(".source pre")
    wrong = page.one(".map .wrong").get_attribute("d").count("M")
    assert page.one(".message").text.startswith(f"{wrong} of ")


def test_the_picture_shows_a_wrong_last_column(browser, markup, tmp_path):
    page = Page(browser, markup, tmp_path)
    page.one("#search").send_keys("lambda")
    page.open_findings()
    boxes = page.each(".map path", "e.getBoundingClientRect().toJSON()")
    assert boxes
    for right, wrong in zip(boxes[::2], boxes[1::2], strict=True):
        assert right["right"] < wrong["left"] and right["height"] == wrong["height"]


def test_markup_stays_text(browser, markup, tmp_path):
    page = Page(browser, markup, tmp_path)
    page.open_findings()
    page.each(".operator", "e.click()")
    assert any(MESSAGE in text and "café" in text for text in page.each(".message"))
    assert any(text.startswith(NAME) for text in page.each(".call"))
    assert any(name.startswith(NAME) for name in page.operators())
    assert any(name.startswith("markup::named_\ufffd") for name in page.operators())
    assert page.each("img, [onclick], [onerror], [src], link") == []
    assert len(page.each("script")) == 2
    assert browser.title == "opsieve: 4 new findings"


def test_filters_and_a_large_table(browser, large, tmp_path):
    page = Page(browser, large, tmp_path)
    assert page.operators()[0] == "planted::two_bugs"
    assert len(page.operators()) == 100
    page.choose("property", "agreement")
    assert page.each("#legend b") == ["1", "400", "0", "400", "400", "400", "800"]
    for status, kind in [
        ("unsupported", "refused"),
        ("never ran", "idle"),
        ("inconclusive", "doubtful"),
        ("unconfirmed", "pending"),
    ]:
        page.choose("status", status)
        assert {name.split("_")[0] for name in page.operators()} == {f"x::{kind}"}
    assert page.each(".finding") == []
    page.choose("property", "bits")
    page.choose("status", "never ran")
    page.choose("backend", "vulkan")
    page.one("#search").send_keys("_399")
    assert page.operators() == ["x::passes_399"]

    page = Page(browser, large, tmp_path)
    page.one("#operators .more").click()
    assert len(set(page.operators())) == 2401


def test_a_cell_leads_to_its_finding(browser, large, tmp_path):
    page = Page(browser, large, tmp_path)
    page.one(".operator th").click()
    link = page.one(".detail a")
    finding = link.text
    link.click()
    assert finding in page.one(".finding[open] .command").text


def test_coverage_and_throughput_are_drawn(browser, tmp_path):
    select = ("--jobs", "1", "--op", "aten::neg", "--backend", "cuda-host")
    run = opsieve("fuzz", *select, "--time", "3s", out=tmp_path / "run")
    page = Page(browser, run, tmp_path)
    drawn = page.each(".chart:has(polyline) h3")
    assert drawn == ["Cases a second", "Coverage on cuda-host", "New findings"]
    assert all(width > 100 for width in page.each("polyline", "e.getBBox().width"))
    [record] = json.loads((run.folder / "runs.json").read_text())
    assert record["timeline"][-1][1] == run.summary["cases"]


def test_light_and_dark(browser, two_bugs, tmp_path):
    page = Page(browser, two_bugs[0], tmp_path)

    def is_dark() -> bool:
        colour = page.one("body").value_of_css_property("background-color")
        return int(colour.split("(")[1].split(",")[0]) < 128

    before = is_dark()
    page.one("#theme").click()
    assert is_dark() != before


def test_a_phone_needs_no_sideways_scrolling(browser, markup, tmp_path):
    page = Page(browser, markup, tmp_path)
    # Firefox's window cannot be so narrow.
    frame = tmp_path / "phone.html"
    frame.write_text(
        f'<iframe src="{page.file.name}" width="360" height="740"></iframe>'
    )
    browser.get(frame.as_uri())
    browser.switch_to.frame(0)
    page.open_findings()
    page.each(".operator", "e.click()")
    assert page.each("html", "e.scrollWidth <= e.clientWidth && innerWidth") == [360]
