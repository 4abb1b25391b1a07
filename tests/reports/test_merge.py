"""opsieve report."""

import shutil
from pathlib import Path

import pytest
from runs import BUILD, Ran, as_first_release, check, edit, opsieve

CPU = (
    "--jobs",
    "1",
    "--backend",
    "cpu",
    "--op",
    "neg",
    "--op",
    "abs",
    "--op",
    "mul.Tensor",
)


def copies(runs: list[Ran], to: Path) -> list[Path]:
    return [shutil.copytree(run.folder, to / str(i)) for i, run in enumerate(runs)]


def counts(run: Ran) -> dict[str, object]:
    return {op["op"]: (op["cases"], op["properties"]) for op in run.summary["ops"]}


def test_shards_add_up_to_the_whole_run(tmp_path: Path) -> None:
    command = ("check", *CPU, "--cases", "100")
    whole = opsieve(*command, out=tmp_path / "whole")
    for i in (1, 2):
        opsieve(*command, "--shard", f"{i}/2", out=tmp_path / f"shards/{i}")
    merged = opsieve("report", tmp_path / "shards", out=tmp_path / "merged")
    assert merged.status == 0, merged.text
    assert counts(merged) == counts(whole)
    assert "Missing" not in merged.text
    half = opsieve("report", tmp_path / "shards/2", out=tmp_path / "merged")
    assert "1 of 2 shards. Missing: 1." in half.text


@pytest.mark.parametrize("old", [0, 1, 2])
def test_each_bug_is_one_finding(two_bugs: list[Ran], tmp_path: Path, old: int) -> None:
    folders = copies(two_bugs, tmp_path)
    for folder in folders[:old]:
        as_first_release(folder)
    # The same bug need not have the same id.
    renamed = two_bugs[1].new[0]["id"]
    (folders[1] / "findings" / renamed).rename(folders[1] / "findings/other")
    summary = folders[1] / "summary.json"
    summary.write_text(summary.read_text().replace(renamed, "other"))

    merged = opsieve("report", *folders, out=tmp_path / "merged here")
    assert merged.status == 1, merged.text
    assert len(merged.new) == 2
    assert sum(f["hits"] for f in merged.new) == sum(
        f["hits"] for r in two_bugs for f in r.new
    )
    assert merged.summary["cases"] == sum(run.summary["cases"] for run in two_bugs)
    for folder in folders:
        shutil.rmtree(folder)
    for finding in merged.new:
        folder = merged.folder / "findings" / finding["id"]
        assert f" '{folder}/case.json'\n" in (folder / "report.txt").read_text()
        assert (folder / "repro.py").exists()
        replayed = opsieve("replay", "--load", BUILD / "lib/libplanted.so", folder)
        assert replayed.status == 1, replayed.text


def test_two_bugs_with_one_id_stay_two(two_bugs: list[Ran], tmp_path: Path) -> None:
    folders = copies([two_bugs[0]] * 2, tmp_path)
    for i, folder in enumerate(folders):
        as_first_release(folder)
        kept = two_bugs[0].new[i]
        edit(
            folder / "summary.json",
            lambda s, f=kept: s.update(findings=[{**f, "id": "x"}]),
        )
        (folder / "findings" / kept["id"]).rename(folder / "findings/x")
    merged = opsieve("report", *folders, out=tmp_path / "merged")
    assert [finding["id"] for finding in merged.new] == ["x", "x-2"]


def test_no_run_is_counted_twice(two_bugs: list[Ran], tmp_path: Path) -> None:
    a, b = copies(two_bugs, tmp_path)
    once = opsieve("report", a, b, a, out=tmp_path / "merged").summary
    assert once["cases"] == sum(run.summary["cases"] for run in two_bugs)
    for _ in range(2):
        again = opsieve("report", a, b, out=a)
        assert (again.summary["ops"], again.new) == (once["ops"], once["findings"])


def test_a_run_is_not_written_over(two_bugs: list[Ran], tmp_path: Path) -> None:
    a, b = copies(two_bugs, tmp_path)
    ran = opsieve("report", a, out=b)
    assert ran.status == 2
    assert "holds a run of its own" in ran.text
    assert ran.summary == two_bugs[1].summary


def test_a_killed_run_keeps_its_findings(two_bugs: list[Ran], tmp_path: Path) -> None:
    [folder] = copies(two_bugs[:1], tmp_path)
    (folder / "summary.json").unlink()
    merged = opsieve("report", folder, out=tmp_path / "merged")
    assert (merged.status, len(merged.new)) == (1, 2)
    assert "1 run did not finish" in merged.text


def test_known_findings_do_not_fail(two_bugs: list[Ran], tmp_path: Path) -> None:
    a, b = (run.folder for run in two_bugs)
    assert opsieve("report", b, out=tmp_path).status == 1
    merged = opsieve("report", b, "--known", a / "findings", out=tmp_path)
    assert merged.status == 0, merged.text
    assert "No new findings, 2 known" in merged.text
    assert not list(tmp_path.glob("findings/*"))


def test_corpora_are_united(tmp_path: Path) -> None:
    def corpus(folder: Path) -> set[Path]:
        return {file.relative_to(folder) for file in folder.glob("corpus/*/*/[!.]*")}

    folders = [tmp_path / "a", tmp_path / "b"]
    for i, folder in enumerate(folders):
        fuzz = ("fuzz", "--jobs", "1", "--backend", "cuda-host", "--op", "neg")
        opsieve(*fuzz, "--cases", "200", "--seed", str(i), out=folder)
    merged = opsieve("report", *folders, out=tmp_path / "merged")
    assert corpus(merged.folder) == corpus(folders[0]) | corpus(folders[1]) != set()


def test_checking_nothing_is_an_error(tmp_path: Path) -> None:
    run = check("planted", "two_bugs", "--cases", "1", out=tmp_path / "run")
    edit(run.folder / "summary.json", lambda s: s.update(cases=0, ops=[], findings=[]))
    merged = opsieve("report", run.folder, out=tmp_path / "merged")
    assert merged.status == 2
    assert "nothing was checked" in merged.text
    assert "<error " in (merged.folder / "junit.xml").read_text()


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda s: s.pop("ops"), '"ops" is missing'),
        (lambda s: s["ops"][0].update(cases="3"), "ops[0].cases"),
        (lambda s: s["ops"][0]["properties"].update(crash=1), "properties.crash"),
        (lambda s: s["findings"][0].update(id="../x"), "the name of a folder"),
        (lambda s: s["findings"][0].update(id="gone"), "findings/gone"),
        (lambda s: s.update(stale=[1]), "stale[0]"),
    ],
)
def test_a_damaged_folder_is_refused(two_bugs, tmp_path, change, complaint) -> None:
    [folder] = copies(two_bugs[:1], tmp_path)
    edit(folder / "summary.json", change)
    ran = opsieve("report", folder, out=tmp_path / "merged")
    assert ran.status == 2
    assert complaint in ran.text


def test_a_folder_with_no_run_is_refused(tmp_path: Path) -> None:
    for path, complaint in [
        (tmp_path, "has none"),
        (tmp_path / "x", "there is no folder"),
    ]:
        ran = opsieve("report", path, out=tmp_path / "merged")
        assert ran.status == 2
        assert complaint in ran.text
