"""The other commands and interfaces"""

import importlib.util
import re
import shutil
import sys

from harness import ROOT, Harness, Run, header, op_flags, row

FILES = 100_000
CAMPAIGN_SECONDS = 30
CAMPAIGNS = 20
OPS = op_flags(["add.Tensor", "_softmax", "sum.dim_IntList", "mm"])
# With their cases for each operator.
PYTHON_BACKENDS = {
    "decomp": 2000,
    "refs": 1000,
    "fake": 500,
    "jagged": 500,
    "strided-nested": 2000,
    "onnx": 200,
    "inductor": 20,
}


def show(what: str, count: int, run: Run) -> None:
    row(what, count, run.seconds, count / run.seconds, run.peak_megabytes)


def stored_cases(harness: Harness) -> None:
    made = harness.run("opsieve", "gen", "--backend=cpu", *OPS, "--cases", FILES // 4)
    show("`gen`, cases", FILES, made)
    folder = harness.scratch / "cases"
    folder.mkdir()
    for number, line in enumerate(made.output.splitlines()):
        (folder / f"{number}.json").write_text(line)
    show("`replay`, files", FILES, harness.campaign("replay", folder))


def reports(harness: Harness) -> None:
    flags = ("--backend=cpu", "--no-known", "--time", CAMPAIGN_SECONDS)
    findings = len(harness.campaign("fuzz", *flags).summary["findings"])
    copies = [harness.scratch / f"run{number}" for number in range(CAMPAIGNS)]
    for copy in copies:
        shutil.copytree(harness.out, copy, ignore=shutil.ignore_patterns("corpus"))
    run = harness.run("opsieve", "report", *copies, "--out", harness.scratch / "report")
    show(f"`report`, runs of all `cpu` with {findings} findings", CAMPAIGNS, run)


def apis(harness: Harness) -> None:
    run = harness.run("gtest_api")
    show("GoogleTest, cases", count_in(run, r"cases=(\d+)"), run)
    for side in "all", "agreement", "hypothesis":
        run = harness.run(sys.executable, ROOT / "bench/python_api.py", side)
        show(f"Python, {side}", count_in(run, r"cases=(\d+)"), run)
    for backend in "cpu", "cuda_host", "vulkan":
        name = f"{backend}_softmax_fuzzer"
        target = harness.build / "fuzz_targets" / name
        harness.run(target, "-runs=2000", "-seed=2")  # Fills Mesa's cache.
        run = harness.run(target, "-max_total_time=4", "-seed=1")
        show(f"`{name}`", count_in(run, r"Done (\d+) runs"), run)


def count_in(run: Run, pattern: str) -> int:
    found = re.search(pattern, run.output)
    return int(found[1]) if found else sys.exit(run.output)


def python_backends(harness: Harness) -> None:
    for backend, cases in PYTHON_BACKENDS.items():
        if backend == "onnx" and not importlib.util.find_spec("onnxscript"):
            row("`onnx` is skipped, since it needs onnxscript and onnxruntime")
            continue
        flags = (f"--backend={backend}", *op_flags(["add.Tensor", "mul.Tensor"]))
        run = harness.campaign("check", *flags, "--cases", cases)
        show(f"`check --backend {backend}`", run.summary["cases"], run)


def measure(harness: Harness) -> None:
    header("what", "how many", "s", "a second", "MB")
    for part in stored_cases, reports, apis, python_backends:
        part(harness)
