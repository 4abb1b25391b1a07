"""The known findings are real, and docs/bugs.md lists and counts them rightly.

tests/cli/executorch_test.cc replays those of ExecuTorch.
"""

import collections
import contextlib
import dataclasses
import importlib.util
import json
import os
import pathlib
import re
import runpy
import shutil

import pytest
import torch
import torch._dynamo  # Once, for all forks.
from opsieve._isolation import isolated
from repros import fails

ROOT = pathlib.Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/bugs.md"
BUNDLED = sorted((ROOT / "corpus/known").iterdir())
EXECUTORCH = sorted((ROOT / "plugins/executorch/known").iterdir())
# These are slow to start, so each replays all its findings in one run.
PYTHON_BACKENDS = "decomp", "fake", "inductor", "meta", "onnx", "refs"


@dataclasses.dataclass
class Line:
    section: str
    kind: str
    version: str
    some_cpus: bool
    links: list[pathlib.Path]


def page_rows():
    """The cells of each table row, with the heading that it is under."""
    section = ""
    for text in PAGE.read_text().splitlines():
        if text.startswith("## "):
            section = text.removeprefix("## ")
        elif text.startswith("| "):
            yield section, text.strip("| ").split(" | ")


def page_lines():
    for section, cells in page_rows():
        if section and cells[-1] != "stored cases":
            _, kind, version, cases = cells
            links = [ROOT / link for link in re.findall(r"\]\(\.\./(.*?)\)", cases)]
            plain = version.removesuffix(", some CPUs")
            yield Line(section, kind, plain, plain != version, links)


LINES = list(page_lines())


def entries(folder):
    return json.loads((folder / "known.json").read_text())["findings"]


def backend_of(folder):
    return entries(folder)[0]["backend"]


def may_not_show(folder):
    (line,) = (line for line in LINES if folder / "case.json" in line.links)
    return line.some_cpus or not torch.__version__.startswith(line.version)


def replay(opsieve_main, folders, *words):
    known = [word for folder in folders for word in ("--known", folder)]
    cases = [case for folder in folders for case in sorted(folder.glob("case*.json"))]
    ran = opsieve_main("replay", *cases, "--no-known", *known, *words)
    assert ran.status == 0, ran.text
    return ran


def assert_each_case_shows_its_entry(ran, folder):
    for entry in entries(folder):
        if "case" in entry:
            line = f"{folder / entry['case']}: known finding {entry['id']}"
            assert line in ran.text.splitlines(), ran.text


def skip_if_absent(backend):
    if backend == "onnx":
        for package in "onnxscript", "onnxruntime":
            if not importlib.util.find_spec(package):
                pytest.skip(f"the back end onnx needs {package}")
    if backend == "inductor" and not shutil.which(os.environ.get("CXX", "g++")):
        pytest.skip("the back end inductor needs a C++ compiler")


def error_of(script):
    try:
        runpy.run_path(script)
    except Exception as error:  # noqa: BLE001
        return type(error).__name__


def assert_it_shows(opsieve_main, folder):
    ran = replay(opsieve_main, [folder], "--timeout", "2s")
    shows = fails(folder / "repro.py")
    if not ran.findings and not shows and may_not_show(folder):
        pytest.skip(f"this PyTorch does not have {folder.name} on this machine")
    assert shows
    assert_each_case_shows_its_entry(ran, folder)


@pytest.mark.parametrize(
    "folder",
    [folder for folder in BUNDLED if backend_of(folder) not in PYTHON_BACKENDS],
    ids=lambda folder: folder.name,
)
def test_it_shows_in_its_cases_and_its_repro(opsieve_main, folder):
    # Whether a stray read crashes depends on the heap, which each try stirs.
    crashes = any("signal" in entry.get("symptom", "") for entry in entries(folder))
    clutter = []
    for count in range(100, 1000, 100) if crashes else []:
        with contextlib.suppress(AssertionError):
            return assert_it_shows(opsieve_main, folder)
        clutter += [torch.ones(n % 50) for n in range(count)][::3]
    assert_it_shows(opsieve_main, folder)


@pytest.mark.parametrize(
    "backend", sorted({backend_of(folder) for folder in BUNDLED} & {*PYTHON_BACKENDS})
)
def test_those_of_a_python_back_end_show(opsieve_main, monkeypatch, backend):
    skip_if_absent(backend)
    folders = [folder for folder in BUNDLED if backend_of(folder) == backend]
    ran = replay(opsieve_main, folders)
    for folder in folders:
        assert_each_case_shows_its_entry(ran, folder)

    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
    errors = isolated(lambda: [error_of(f / "repro.py") for f in folders], "a repro")
    mistakes = None, "NameError", "SyntaxError", "AttributeError", "ModuleNotFoundError"
    assert not [(f.name, e) for f, e in zip(folders, errors) if e in mistakes]


def test_no_repro_needs_opsieve():
    assert not [f for f in BUNDLED if "opsieve" in (f / "repro.py").read_text()]


def test_each_stored_case_belongs_to_an_entry():
    for folder in BUNDLED + EXECUTORCH:
        named = {folder / entry["case"] for entry in entries(folder) if "case" in entry}
        assert named == set(folder.glob("case*.json"))


def test_the_page_links_to_each_folder_once():
    links = [link for line in LINES for link in line.links]
    assert sorted(link.parent for link in links) == BUNDLED + EXECUTORCH
    assert not [link for link in links if not link.is_file()]


def test_each_line_links_to_a_stored_case():
    for line in LINES:
        assert line.links, line
        if line.section != "Not counted":
            assert {link.name for link in line.links} == {"case.json"}, line


def test_the_counts_are_those_of_the_lines():
    kinds = collections.defaultdict(list)
    for line in LINES:
        if line.section != "Not counted":
            kinds[line.section].append(line.kind)
            kinds["all"].append(line.kind)
    header, *rows = (row for under, row in page_rows() if not under and len(row) > 2)
    stated = {re.sub(r"\[(.*)\].*", r"\1", name): counts for name, *counts in rows}
    assert stated == {
        name: [str(len(found)), *(str(found.count(kind)) for kind in header[2:])]
        for name, found in kinds.items()
    }
    assert set(kinds["all"]) <= set(header[2:])


def test_the_versions_are_those_of_the_entries():
    for line in LINES:
        for link in line.links:
            for entry in entries(link.parent):
                seen_at = entry["note"].partition(" Seen at ")[2]
                assert line.version in re.split(",? ", seen_at.rstrip(".")), link
