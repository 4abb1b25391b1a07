"""opsieve accept."""

import json
import shutil
from pathlib import Path

from runs import BUILD, Ran, check, contents, opsieve


def test_what_was_accepted_passes(two_bugs: list[Ran], tmp_path: Path) -> None:
    for known in (tmp_path / "known.json", f"{tmp_path}/folder/"):
        accepted = opsieve("accept", two_bugs[0].folder, "--known", known)
        assert accepted.status == 0
        assert "Added 2 findings" in accepted.text
        run = check("planted", "two_bugs", "--known", known, out=tmp_path / "run")
        assert run.status == 0, run.text
        assert "2 known" in run.text
    assert len(list(tmp_path.glob("folder/*/repro.py"))) == 2


def test_accepting_again_changes_nothing(two_bugs: list[Ran], tmp_path: Path) -> None:
    for known in (tmp_path / "known.json", f"{tmp_path}/folder/"):
        opsieve("accept", two_bugs[0].folder, "--known", known)
        before = contents(tmp_path)
        for run in two_bugs:
            assert (
                "Nothing to add" in opsieve("accept", run.folder, "--known", known).text
            )
        assert contents(tmp_path) == before


def test_the_order_of_accepting_does_not_matter(two_bugs, markup, tmp_path) -> None:
    folders = [two_bugs[0].folder, markup.folder]
    for name, order in [("a", folders), ("b", folders[::-1])]:
        for folder in order:
            opsieve("accept", folder, "--known", tmp_path / name / "known.json")
    assert (tmp_path / "a/known.json").read_text() == (
        tmp_path / "b/known.json"
    ).read_text()


def test_edits_are_kept_to_the_byte(two_bugs: list[Ran], tmp_path: Path) -> None:
    own = (
        '{"id": "mine", "note": "see [1] {\\"x\\"} \\\\", "backend": "cpu",\r\n\r\n'
        '\t"op": "planted::*", "property": ["agreement", "layout"], "symptom": "values",'
        ' "when": [["self.has_nan = true"]]}'
    )
    head, tail = '\ufeff{"findings": [\r\n' + own, '\r\n], "version": 1}'
    known = tmp_path / "known.json"
    known.write_bytes((head + tail).encode())
    assert (
        "Added 1 finding "
        in opsieve("accept", two_bugs[0].folder, "--known", known).text
    )
    text = known.read_bytes().decode()
    assert text.startswith(head) and text.endswith(tail)
    assert "\n" not in text.replace("\r\n", "")
    assert json.loads(text[1:])["findings"][1]["when"] == [["self.contiguous = false"]]


def test_a_file_that_cannot_be_read_is_left_alone(
    two_bugs: list[Ran], tmp_path: Path
) -> None:
    known = tmp_path / "known.json"
    known.write_text('{"version": 1, "findngs": []}')
    before = contents(tmp_path)
    ran = opsieve("accept", two_bugs[0].folder, "--known", known)
    assert ran.status == 2
    assert "known.json" in ran.text and "findngs" in ran.text
    assert contents(tmp_path) == before


def test_a_fixed_bug_is_stale_while_its_case_is_there(two_bugs, tmp_path) -> None:
    known = tmp_path / "known.json"
    opsieve("accept", two_bugs[0].folder, "--known", known)
    for file in tmp_path.rglob("*.json"):
        file.write_text(
            file.read_text().replace("::two_bugs", "::only_first_of_two_bugs")
        )
    run = check(
        "planted", "only_first_of_two_bugs", "--known", known, out=tmp_path / "run"
    )
    assert len(run.summary["stale"]) == 1
    assert "no longer fails" in opsieve("accept", run.folder, "--known", known).text

    shutil.rmtree(tmp_path / "known-cases")
    run = check(
        "planted", "only_first_of_two_bugs", "--known", known, out=tmp_path / "run"
    )
    assert run.status == 0, run.text
    assert "cannot be checked for staleness" in run.text


def test_names_and_messages_with_markup_can_be_accepted(
    markup: Ran, tmp_path: Path
) -> None:
    known = tmp_path / "known.json"
    opsieve("accept", markup.folder, "--known", known)
    for op in ("refuses", "named<*"):
        more = ("--property", "agreement", "--known", known)
        run = check("markup", op, *more, out=tmp_path / "run")
        assert run.status == 0, run.text


def test_a_plug_ins_property_needs_no_plug_in(tmp_path: Path) -> None:
    command = (
        *("check", "--jobs", "1", "--backend", "signed_zero", "--cases", "50"),
        *("--load", BUILD / "lib/libloops.so"),
        *("--load", BUILD / "lib/libsigned_zero.so"),
    )
    run = opsieve(*command, out=tmp_path / "run")
    assert [finding["property"] for finding in run.new] == ["no_sign"]
    assert opsieve("report", run.folder, out=tmp_path / "merged").status == 1
    known = ("--known", tmp_path / "known.json")
    assert "Added 1" in opsieve("accept", tmp_path / "merged", *known).text
    assert "Nothing to add" in opsieve("accept", run.folder, *known).text
    assert opsieve(*command, *known, out=tmp_path / "again").status == 0
