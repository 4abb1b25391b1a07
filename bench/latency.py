"""Time to the first case, and from a failure to its repro"""

import json
import statistics
from collections import defaultdict

from harness import ROOT, Harness, goal, header, row

ROUNDS = 5
# Of the real bugs on cpu, one in this many is looked for again.
EVERY = 4


def start(harness: Harness) -> None:
    header("back end", "`check`, s", "`fuzz`, s")
    times = []
    for backend in "cpu", "cuda-host", "vulkan":
        flags = (f"--backend={backend}", "--op=add.Tensor")
        checks = [harness.campaign("check", *flags, "--cases=1") for _ in range(ROUNDS)]
        fuzzes = [harness.campaign("fuzz", *flags, "--time=0.2") for _ in range(ROUNDS)]
        times += [statistics.median(run.seconds for run in checks)]
        # Its first case came before it was stopped, or it would have failed.
        times += [statistics.median(run.seconds for run in fuzzes)]
        row(f"`{backend}`", *times[-2:])
    print()
    goal("Seconds for a whole run with a first case, at most", max(times), most=1)


def triage(harness: Harness) -> None:
    ops = {
        json.loads(case.read_text())["op"]
        for case in ROOT.glob("corpus/known/*/case.json")
        if json.loads(case.read_text()).get("backend") == "cpu"
    }
    waits = defaultdict(list)
    for op in sorted(op for op in ops if op.startswith("aten::"))[::EVERY]:
        flags = ("--backend=cpu", f"--op={op}", "--no-known", "--stop-after=1")
        run = harness.campaign("check", *flags, "--cases=5000")
        for finding in run.summary["findings"][:1]:
            wait = run.started_at + run.seconds - finding["found_at"]
            symptom = finding["symptom"]
            waits[symptom if symptom in ("signal", "hang") else "other"].append(wait)
    header("symptom", "findings", "median, s", "longest, s")
    for symptom, times in sorted(waits.items()):
        row(symptom, len(times), statistics.median(times), max(times))
    print()
    median = statistics.median(wait for times in waits.values() for wait in times)
    goal("Seconds to shrink, explain and write a finding, median", median, most=2)


def measure(harness: Harness) -> None:
    start(harness)
    triage(harness)
