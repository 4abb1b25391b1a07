"""The counts by property, JUnit XML, Markdown, repros and the sample workflow."""

import json
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

from junitparser import Failure, JUnitXml, Skipped
from markdown_it import MarkdownIt
from runs import BUILD, SOURCE, TOOLS, Ran, check, edit, opsieve

MESSAGE = (
    "</script><img src=x onerror=\"document.title='run'\"> ]]> <!-- &amp; '''\"\"\" */"
)
NAME = 'markup::named<b onclick="x">\'&`|'


def results(run: Ran) -> dict[str, list[object]]:
    xml = JUnitXml.fromfile(str(run.folder / "junit.xml"))
    assert xml.tests == sum(len(list(suite)) for suite in xml)
    return {case.name: case.result for suite in xml for case in suite}


class Rendered(HTMLParser):
    def __init__(self, markdown: str) -> None:
        super().__init__()
        self.tags: set[str] = set()
        self.text = ""
        self.feed(MarkdownIt("commonmark").enable("table").render(markdown))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.tags.add(tag)

    def handle_data(self, data: str) -> None:
        self.text += data


def test_a_property_counts_only_the_cases_that_it_compared(tmp_path: Path) -> None:
    def passed(*more: str) -> dict[str, int]:
        select = ("--backend", "cpu", "--op", "aten::neg", "--dtype", "float32")
        [op] = opsieve("check", "--jobs", "1", *select, *more, out=tmp_path).summary[
            "ops"
        ]
        assert op["properties"]["crash"]["passed"] == op["cases"]
        assert op["properties"]["agreement"]["passed"] == op["accepted"]
        return {name: counts["passed"] for name, counts in op["properties"].items()}

    every = passed()
    assert "variants" not in every
    for name in ("layout", "slices", "gradient", "aliasing"):
        assert 0 < every[name] < every["agreement"], name
    assert every["memory"] == every["determinism"] == every["agreement"]
    assert passed("--layout", "contiguous")["layout"] == 0
    assert passed("--property", "agreement")["memory"] == 0


def test_junit_fails_for_new_findings_only(two_bugs: list[Ran], tmp_path: Path) -> None:
    [[failure]] = results(two_bugs[0]).values()
    assert isinstance(failure, Failure)
    assert "Needs: self.has_nan = true" in failure.text
    assert "Needs: self.contiguous = false" in failure.text
    known = two_bugs[0].folder / "findings"
    run = check("planted", "two_bugs", "--known", known, out=tmp_path)
    assert results(run) == {"planted::two_bugs": []}


def test_an_unsupported_operator_is_no_pass(tmp_path: Path) -> None:
    # The shaders have no integers.
    select = ("--backend", "cpu", "--op", "aten::neg", "--dtype", "int32")
    cases = opsieve("gen", *select, "--cases", "1")
    case = {**json.loads(cases.text), "backend": "vulkan"}
    (tmp_path / "case.json").write_text(json.dumps(case))
    run = opsieve("replay", tmp_path / "case.json", out=tmp_path)
    assert run.status == 2
    [skipped] = results(run)["aten::neg"]
    assert isinstance(skipped, Skipped)
    assert "Nothing was checked" in (tmp_path / "summary.md").read_text()


def test_markup_stays_text_in_xml(markup: Ran) -> None:
    cases = results(markup)
    assert len(cases) == 4
    assert MESSAGE in cases["markup::refuses"][0].message
    assert MESSAGE in cases["markup::refuses"][0].text
    assert "café" in cases["markup::refuses"][0].text
    assert any(name.startswith(NAME) for name in cases)
    assert any(name.startswith("markup::named_\ufffd") for name in cases)


def test_markup_stays_text_in_markdown(markup: Ran) -> None:
    rendered = Rendered((markup.folder / "summary.md").read_text())
    assert rendered.tags == {
        "h2",
        "p",
        "details",
        "summary",
        "code",
        "pre",
        "table",
        "tr",
        "th",
        "td",
    }
    assert MESSAGE in rendered.text
    assert "`**[a](b)** |" in rendered.text
    assert NAME in rendered.text


def test_markup_stays_text_in_repros(markup: Ran) -> None:
    assert len(markup.new) == 4
    for finding in markup.new:
        folder = markup.folder / "findings" / finding["id"]
        for name in ("repro.py", "repro.cc"):
            source = (folder / name).read_text("ascii")
            assert source.replace("\n", "").isprintable()
            assert "Needs only" in source.splitlines()[1]
        compile((folder / "repro.py").read_bytes(), "repro.py", "exec")
        # Python cannot name an operator that is not UTF-8.
        if "\ufffd" in finding["op"] or finding["property"] != "agreement":
            continue
        done = subprocess.run(
            [sys.executable, folder / "repro.py"], capture_output=True, check=False
        )
        assert b"in check" in done.stderr, done.stderr
        assert b"AttributeError" not in done.stderr


def test_markdown_fits_a_job_summary(two_bugs: list[Ran], tmp_path: Path) -> None:
    run = shutil.copytree(two_bugs[0].folder, tmp_path / "run")
    first = two_bugs[0].new[0]
    (run / "findings" / first["id"] / "report.txt").write_text("x\n\n" + '"' * 50_000)
    many = [{**first, "id": f"f{i}", "message": '"' * 5000} for i in range(80)]
    for finding in many:
        shutil.copytree(
            run / "findings" / first["id"], run / "findings" / finding["id"]
        )
    edit(
        run / "summary.json",
        lambda s: s.update(
            findings=many, stale=[f"{i}" + '"' * 999 for i in range(999)]
        ),
    )
    merged = opsieve("report", run, out=tmp_path / "merged")
    markdown = (merged.folder / "summary.md").read_bytes()
    assert b"And 30 more" in markdown
    assert len(markdown) < 1 << 20


def test_a_float_scalar_is_shown_as_one(tmp_path: Path) -> None:
    select = (
        "--load",
        BUILD / "lib/libmarkup.so",
        "--op",
        "markup::add",
        "--like",
        "aten::add.Scalar",
    )
    run = opsieve(
        "check",
        "--jobs",
        "1",
        *select,
        "--dtype",
        "float32",
        "--property",
        "agreement",
        "--stop-after",
        "1",
        "--cases",
        "20000",
        out=tmp_path,
    )
    report = (tmp_path / "findings" / run.new[0]["id"] / "report.txt").read_text()
    assert "other: 1.0" in report


def test_the_sample_workflow_is_valid() -> None:
    workflow = SOURCE / "examples/ci/opsieve.yml"
    subprocess.run([TOOLS / "bin/actionlint", workflow], check=True)
