"""Runs and times opsieve's programs, and prints what the benchmarks measure."""

import contextlib
import dataclasses
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
ALL_CORES = os.sched_getaffinity(0)


@dataclasses.dataclass(frozen=True)
class Run:
    started_at: float
    seconds: float
    peak_megabytes: float  # Of its largest process.
    output: str


@dataclasses.dataclass(frozen=True)
class Campaign(Run):
    summary: Any

    @property
    def rate(self) -> float:
        """All cases a second, start-up included."""
        return float(self.summary["cases"] / self.seconds)

    def agreement_rates(self) -> dict[str, float]:
        """For each operator, only the cases whose values were compared and right."""
        return {
            op["op"].removeprefix("aten::"): op["properties"]["agreement"]["passed"]
            / op["seconds"]
            for op in self.summary["ops"]
        }


@dataclasses.dataclass(frozen=True)
class Harness:
    build: Path
    scratch: Path

    def run(self, program: str | Path, *args: object) -> Run:
        """`program` is in the build's bin/, unless it is a whole path."""
        command = [str(self.build / "bin" / program), *map(str, args)]
        with tempfile.TemporaryFile("w+") as output:
            start = time.time()
            process = subprocess.Popen(
                command, cwd=self.scratch, stdout=output, stderr=output
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.time() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            text = output.read()
        if process.returncode not in (0, 1):
            sys.exit(f"{' '.join(command)} failed:\n{text}")
        return Run(start, seconds, usage.ru_maxrss / 1024, text)

    def campaign(self, command: str, *args: object, jobs: int = 1) -> Campaign:
        """Its folder is `out`, until the next one."""
        shutil.rmtree(self.out, ignore_errors=True)
        seed = () if command == "replay" else ("--seed", 1)
        run = self.run(
            "opsieve", command, *args, *seed, "--jobs", jobs, "--out", self.out
        )
        summary = json.loads((self.out / "summary.json").read_text())
        return Campaign(**vars(run), summary=summary)

    def bare_calls(self, *args: object) -> Any:
        return json.loads(self.run("bare_calls", *args).output)

    @property
    def out(self) -> Path:
        return self.scratch / "out"


@contextlib.contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Keeps this process, and those that it starts, to that many."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(ALL_CORES)[-count:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def op_flags(ops: Iterable[str]) -> list[str]:
    return [f"--op={op}" for op in ops]


def cell(value: object) -> str:
    if isinstance(value, float) and value < 99.5:
        return f"{value:.2f}" if value < 9.95 else f"{value:.1f}"
    return f"{value:,.0f}" if isinstance(value, float | int) else str(value or "")


def row(*values: object) -> None:
    print("|", " | ".join(map(cell, values)), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    print("|---" * len(names) + "|")


def goal(
    what: str, value: float, least: float | None = None, most: float | None = None
) -> None:
    met = (least is None or value >= least) and (most is None or value <= most)
    bound = f"at most {most:g}" if least is None else f"at least {least:g}"
    print(f"- {what}: {cell(value)}. The goal of {bound} is ", end="")
    print("met." if met else "**missed**.", flush=True)
