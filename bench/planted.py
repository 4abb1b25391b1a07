"""Plants each bug of planted/ in a copy of the kernels, and sees who finds it.

A bug is a table of a TOML file there:

    kind   its family
    op     the operator through which both sides meet it
    file   in kernels/
    old    text that stands there once, whatever its white space
    new    what replaces it
"""

import dataclasses
import fnmatch
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path
from typing import Any

from harness import ROOT, header

TARGETS = {"vulkan": "opsieve_vulkan_kernels", "cuda-host": "opsieve_cuda_host_kernels"}
# What opsieve must reach.
SHARE_FOUND = 0.95
MEDIAN_SECONDS = 1.0


@dataclasses.dataclass(frozen=True)
class Bug:
    name: str
    backend: str
    kind: str
    op: str
    file: str
    old: str
    new: str

    def planted_in(self, source: str) -> str:
        pattern = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", self.old)))
        edited, count = re.subn(pattern, lambda _: self.new, source)
        if count != 1:
            sys.exit(f"{self.name}: its text stands {count} times in {self.file}")
        return edited


@dataclasses.dataclass(frozen=True)
class Catch:
    seconds: float  # From the start of the process to the first failing case.
    shrunk_seconds: float  # To the end of the process.
    elements: int  # In the tensors of the shrunk case.
    symptom: str


@dataclasses.dataclass(frozen=True)
class Row:
    bug: Bug
    samples_catch: bool
    catch: Catch | None


def read_bugs() -> list[Bug]:
    bugs = []
    for path in sorted((ROOT / "bench/planted").glob("*.toml")):
        tables = tomllib.loads(path.read_text())
        backend = tables.pop("backend")
        bugs += [Bug(name, backend, **table) for name, table in tables.items()]
    return bugs


def count_elements(value: Any) -> int:
    if isinstance(value, dict) and "sizes" in value:
        return int(math.prod(value["sizes"]))
    items = value.values() if isinstance(value, dict) else value
    return sum(map(count_elements, items)) if isinstance(value, dict | list) else 0


class Lab:
    """A copy of the kernels, whose libraries stand in for the real ones."""

    def __init__(self, build: Path) -> None:
        self.programs = build / "bin"
        self.source = build / "planted/kernels"
        self.build = build / "planted/build"
        self.unedited: dict[tuple[str, str], list[str]] = {}
        # An earlier run's libraries would stand in too, though this one may not
        # build them again.
        for stale in (self.source, self.build / "lib"):
            shutil.rmtree(stale, ignore_errors=True)
        shutil.copytree(ROOT / "kernels", self.source, copy_function=shutil.copy)
        shutil.copytree(ROOT / "cmake", build / "planted/cmake", dirs_exist_ok=True)
        self.call(
            *("cmake", "-S", self.source, "-B", self.build, "-G", "Ninja"),
            *("-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"),
        )

    @staticmethod
    def call(*command: str | Path) -> None:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(done.stdout + done.stderr)

    def plant(self, bug: Bug) -> None:
        """Builds the copy with the bug, and leaves its source as it was."""
        path = self.source / bug.file
        original = path.read_text()
        path.write_text(bug.planted_in(original))
        self.call("cmake", "--build", self.build, "--target", TARGETS[bug.backend])
        path.write_text(original)

    def run(self, *command: str | Path, edited: bool = True) -> str:
        """Runs one of opsieve's programs, with no shader cached."""
        with tempfile.TemporaryDirectory() as cache:
            env = os.environ | {"MESA_SHADER_CACHE_DIR": cache}
            if edited:
                env["LD_LIBRARY_PATH"] = str(self.build / "lib")
            done = subprocess.run(
                (self.programs / command[0], *command[1:]),
                env=env,
                capture_output=True,
                text=True,
                check=False,
            )
        if done.returncode == 2:
            sys.exit(done.stderr)
        return done.stdout

    def samples_catch(self, bug: Bug) -> bool:
        """Whether a sample that passes without the bug does not pass with it."""
        samples = ROOT / f"corpus/samples/aten.{bug.op}.jsonl"
        command = ("fixed_tolerance", bug.backend, samples)
        key = (bug.backend, bug.op)
        if key not in self.unedited:
            self.unedited[key] = self.run(*command, edited=False).split()
        before = self.unedited[key]
        if "pass" not in before:
            sys.exit(f"no sample of {bug.op} passes on {bug.backend}")
        after = self.run(*command).split()
        # Fewer verdicts mean a crash.
        return len(after) < len(before) or any(
            a == "pass" != b for a, b in zip(before, after, strict=True)
        )

    def fuzz(self, bug: Bug, seconds: float, seed: int) -> Catch | None:
        with tempfile.TemporaryDirectory() as out:
            start = time.time()
            self.run(
                *("opsieve", "fuzz", "--backend", bug.backend, "--op", bug.op),
                *("--time", str(seconds), "--seed", str(seed), "--jobs", "1"),
                *("--stop-after", "1", "--out", out),
            )
            total = time.time() - start
            summary = json.loads(Path(out, "summary.json").read_text())
            for finding in summary["findings"]:
                found = finding["found_at"] - start
                is_ours = (
                    finding["status"] == "new" and finding["backend"] == bug.backend
                )
                if is_ours and found <= seconds:
                    case = Path(out, "findings", finding["id"], "case.json")
                    args = json.loads(case.read_text())["args"]
                    elements = count_elements(args)
                    return Catch(found, total, elements, finding["symptom"])
        return None


def line(row: Row) -> str:
    bug, catch = row.bug, row.catch
    found = (
        f"{catch.seconds:.2f} s | {catch.shrunk_seconds:.1f} s | "
        f"{catch.elements} | {catch.symptom}"
        if catch
        else "**missed** | | |"
    )
    samples = "caught" if row.samples_catch else "missed"
    return f"| {bug.name} | {bug.kind} | {bug.backend} | {samples} | {found} |"


def conclude(rows: list[Row], seconds: float) -> bool:
    """Prints the totals, and says whether opsieve reached its goal."""
    catches = [row.catch for row in rows if row.catch]
    median = statistics.median(r.catch.seconds if r.catch else math.inf for r in rows)
    print(
        f"\nOf {len(rows)} bugs, the documented samples catch "
        f"{sum(row.samples_catch for row in rows)} and opsieve {len(catches)} "
        f"within {seconds:g} s. Its median time is {median:.2f} s."
    )
    if catches:
        sizes = [catch.elements for catch in catches]
        shrunk = statistics.median(catch.shrunk_seconds for catch in catches)
        print(
            f"The median repro is written after {shrunk:.1f} s and has "
            f"{statistics.median(sizes):g} elements; the largest has {max(sizes)}."
        )
    return len(catches) >= SHARE_FOUND * len(rows) and median < MEDIAN_SECONDS


def select(globs: list[str]) -> list[Bug]:
    """Also checks that each edit applies."""
    bugs = [
        bug
        for bug in read_bugs()
        if any(fnmatch.filter((bug.name, bug.kind, bug.backend), g) for g in globs)
    ]
    for bug in bugs:
        bug.planted_in((ROOT / "kernels" / bug.file).read_text())
    return bugs


def measure(build: Path, bugs: list[Bug], seconds: float, seed: int) -> bool:
    lab = Lab(build)
    print("\n## Planted bugs")
    header(
        "bug", "kind", "back end", "samples", "found in", "shrunk in", "elements", "as"
    )
    rows = []
    for bug in bugs:
        lab.plant(bug)
        catch = lab.fuzz(bug, seconds, seed)
        rows.append(Row(bug, lab.samples_catch(bug), catch))
        print(line(rows[-1]), flush=True)
    return conclude(rows, seconds)
