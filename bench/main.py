"""Measures opsieve on one core, and prints tables in Markdown."""

import argparse
import importlib
import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

import planted
from harness import Harness, on_cores

# Each is a module with a `measure(harness)`, imported only if it is selected.
SUITES = ["peers", "limits", "large", "latency", "interfaces"]


def measure(suite: str, build: Path) -> None:
    module = importlib.import_module(suite)
    print(f"\n## {module.__doc__}", flush=True)
    with tempfile.TemporaryDirectory() as scratch, on_cores(1):
        module.measure(Harness(build, Path(scratch)))


def main() -> int:
    parser = argparse.ArgumentParser("./run bench", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument(
        "words",
        nargs="*",
        metavar="WHAT",
        help=f"some of {', '.join(SUITES)} and planted, or all if there is none. "
        "Any other word selects planted bugs, by name, kind or back end",
    )
    parser.add_argument("--facto", type=Path, help="a checkout of FACTO, as a peer")
    parser.add_argument("--time", type=float, default=10, help="seconds for each bug")
    parser.add_argument("--seed", type=int, default=1, help="for the planted bugs")
    parser.add_argument(
        "--list", action="store_true", help="only check that each bug's edit applies"
    )
    options = parser.parse_intermixed_args()
    if options.facto:
        if not (options.facto / "facto/specdb").is_dir():
            parser.error(f"{options.facto} is no checkout of FACTO")
        sys.path.append(str(options.facto.resolve()))
    # Printing LibTorch's warnings would slow the peers down.
    os.environ["TORCH_CPP_LOG_LEVEL"] = "ERROR"
    words = options.words or [*SUITES, "planted"]
    globs = [word for word in words if word not in (*SUITES, "planted")]
    bugs = planted.select(globs or ["*"]) if globs or "planted" in words else None
    if bugs == []:
        parser.error(f"no suite or bug matches {' or '.join(globs)}")
    if options.list:
        print(*(bug.name for bug in bugs or []), sep="\n")
        return 0

    for suite in filter(words.__contains__, SUITES):
        # A program's peak memory starts at that of the process that ran it, so
        # what one suite has used must not carry over to the next.
        process = multiprocessing.get_context("fork").Process(
            target=measure, args=(suite, options.build)
        )
        process.start()
        process.join()
        if process.exitcode != 0:
            return 2
    # Only a lost bug fails: times depend on the machine.
    if bugs and not planted.measure(options.build, bugs, options.time, options.seed):
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
