"""What the tests of fuzz targets share."""

import os
import random
import re
import subprocess
from pathlib import Path

from clusterfuzz import stacktraces
from clusterfuzz._internal.crash_analysis.crash_comparer import CrashComparer

BUILD = Path(os.environ["OPSIEVE_BUILD"])
SOURCE = Path(__file__).parents[2]

Ran = subprocess.CompletedProcess[str]


def run(*words: str | Path, cwd: Path, env: dict[str, str] | None = None) -> Ran:
    return subprocess.run(
        words,
        cwd=cwd,
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )


def opsieve(*words: str | Path, cwd: Path) -> Ran:
    return run(BUILD / "bin/opsieve", *words, "--jobs", "1", cwd=cwd)


def parse(ran: Ran) -> stacktraces.CrashInfo:
    assert ran.returncode != 0, ran.stdout
    return stacktraces.StackParser(fuzz_target="target").parse(ran.stdout)


def are_grouped(a: str, b: str) -> bool:
    return bool(CrashComparer(a, b).is_similar())


def count(ran: Ran, what: str) -> int:
    """A figure of the line that a target prints as it ends."""
    assert ran.returncode == 0, ran.stdout
    found = re.search(rf"^opsieve: .*?\b(\d+) {what}", ran.stdout, re.MULTILINE)
    assert found, ran.stdout
    return int(found[1])


def write_as_afl(folder: Path, inputs: list[bytes]) -> list[Path]:
    files = [folder / f"id:{i:06},sig:06,src:000000" for i in range(len(inputs))]
    for file, data in zip(files, inputs, strict=True):
        file.write_bytes(data)
    return files


def noise(how_many: int) -> list[bytes]:
    source = random.Random(1)
    return [source.randbytes(source.randrange(1, 200)) for _ in range(how_many)]
