"""Runs opsieve as a user would, and reads what it leaves."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BUILD = Path(os.environ["OPSIEVE_BUILD"])
TOOLS = Path(os.environ["OPSIEVE_REPORT_TOOLS"])
SOURCE = Path(__file__).parents[2]


@dataclass
class Ran:
    status: int
    text: str
    folder: Path

    @property
    def summary(self) -> Any:
        return json.loads((self.folder / "summary.json").read_text())

    @property
    def new(self) -> list[Any]:
        return [f for f in self.summary["findings"] if f["status"] == "new"]


def opsieve(*words: str | Path, out: Path | None = None) -> Ran:
    command = [BUILD / "bin/opsieve", *words, *(["--out", out] if out else [])]
    done = subprocess.run(command, capture_output=True, check=False)
    text = (done.stdout + done.stderr).decode(errors="replace")
    return Ran(done.returncode, text, out or Path())


def check(library: str, op: str, *more: str | Path, out: Path) -> Ran:
    """An operator of tests/ops/ that must act as aten::neg."""
    return opsieve(
        *("check", "--jobs", "1", "--load", BUILD / f"lib/lib{library}.so"),
        *("--op", f"{library}::{op}", "--like", "aten::neg", "--dtype", "float32"),
        *("--cases", "3000" if library == "planted" else "300"),
        *more,
        out=out,
    )


def edit(file: Path, change: Any) -> None:
    data = json.loads(file.read_text())
    change(data)
    file.write_text(json.dumps(data))


def contents(folder: Path) -> dict[Path, bytes]:
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def as_first_release(folder: Path) -> None:
    """Takes from a run's folder all that the first release did not write."""

    def strip(summary: Any) -> None:
        for op in summary["ops"]:
            del op["properties"], op["judged"]

    edit(folder / "summary.json", strip)
    for name in ("runs.json", "report.html", "junit.xml", "summary.md"):
        (folder / name).unlink()
    for file in folder.glob("findings/*/diagnosis.json"):
        file.unlink()
