"""How near the limits each way of running is"""

import json
import statistics

from harness import ALL_CORES, Harness, goal, header, on_cores, op_flags, row

CASES = 10_000
AGREEMENT = "--property=agreement"


def measure(harness: Harness) -> None:
    listed = harness.run("opsieve", "list", "--backend=vulkan", "--json").output
    ops = [entry["op"] for entry in json.loads(listed)]
    header("back end", "`check`", "2 jobs", "`fuzz`", "all properties")
    runs = {}
    for backend in "cpu", "cuda-host", "vulkan":
        flags = (f"--backend={backend}", *op_flags(ops))
        cases = CASES // 5 if backend == "vulkan" else CASES
        if backend == "vulkan":
            # Fills Mesa's cache, in which shaders are others if they count blocks
            # or have another number of cores.
            for command in "check", "fuzz":
                harness.campaign(command, *flags, "--cases=300")
            with on_cores(2):
                harness.campaign("check", *flags, "--cases=300", jobs=2)
        everything = harness.campaign("check", *flags, "--cases", cases // 4)
        one = harness.campaign("check", *flags, AGREEMENT, "--cases", cases)
        with on_cores(2):
            two = harness.campaign("check", *flags, AGREEMENT, "--cases", cases, jobs=2)
        fuzz = harness.campaign("fuzz", *flags, AGREEMENT, "--time", one.seconds)
        row(f"`{backend}`", one.rate, two.rate, fuzz.rate, everything.rate)
        runs[backend] = one, two, fuzz

    print()
    for backend, (one, two, fuzz) in runs.items():
        goal(f"`fuzz` against `check` on `{backend}`", fuzz.rate / one.rate, least=0.5)
        if len(ALL_CORES) > 1:
            goal(f"Two jobs against one on `{backend}`", two.rate / one.rate, least=1.8)
    bare = harness.bare_calls("vulkan", CASES // 5, *ops)
    bare = {op: times for op, times in bare.items() if times["reference"]}
    costs = [
        1 / rate / sum(bare[f"aten::{op}"].values())
        for op, rate in runs["vulkan"][0].agreement_rates().items()
        if f"aten::{op}" in bare
    ]
    submit = statistics.fmean(times["tested"] for times in bare.values()) * 1e6
    goal(
        f"Time on `vulkan` against a bare submit of {submit:.0f} µs and the reference, "
        f"for the {len(costs)} operators that have one in float64",
        statistics.geometric_mean(costs),
        most=3,
    )
