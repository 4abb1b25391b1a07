"""The bundled known findings of LibTorch and of nested tensors are real."""

import json
import pathlib

import pytest
from repros import fails

KNOWN = pathlib.Path(__file__).parents[2] / "corpus" / "known"
# test_backends.py has these, and starts each back end only once.
ELSEWHERE = "decomp-", "fake-", "inductor-", "meta-", "onnx-", "refs-"
FOLDERS = sorted(f for f in KNOWN.iterdir() if not f.name.startswith(ELSEWHERE))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_it_shows_in_its_cases_and_its_repro(opsieve_main, folder):
    words = "--no-known", "--known", folder, "--timeout", "2s"
    ran = opsieve_main("replay", folder, *words)
    assert ran.status == 0, ran.text
    assert "opsieve" not in (folder / "repro.py").read_text()
    shows = fails(folder / "repro.py")
    # Many are in the kernels for one instruction set.
    if not ran.findings and not shows:
        pytest.skip("this PyTorch does not have the bug on this machine")
    assert shows
    # An entry whose case shows another one would be called stale.
    entries = json.loads((folder / "known.json").read_text())["findings"]
    with_case = {entry["id"] for entry in entries if "case" in entry}
    assert {finding["id"] for finding in ran.findings} >= with_case, ran.text
