"""Large tensors"""

import json
from typing import Any

from harness import Harness, goal, header, row

COLUMNS = 1000
ROWS = 1000, 10_000


def calls(rows: int) -> dict[str, dict[str, Any]]:
    def tensor(seed: int) -> dict[str, Any]:
        fill = {"regime": "uniform", "seed": seed}
        return {"dtype": "float32", "sizes": [rows, COLUMNS], "fill": fill}

    x = tensor(1)
    return {
        "add.Tensor": {"self": x, "other": tensor(2)},
        "gelu": {"self": x},
        "_softmax": {"self": x, "dim": 1, "half_to_float": False},
        "sum.dim_IntList": {"self": x, "dim": [1]},
        "clone": {"self": x | {"strides": [1, rows]}},
    }


def measure(harness: Harness) -> None:
    header(
        *("operator", "elements", "reference, ms", "judging, ms", "`replay`, s", "MB"),
        *("with all properties, s", "MB"),
    )
    file = harness.scratch / "large.json"
    judging, growths = {}, []
    for op in calls(0):
        costs = []
        for rows in ROWS:
            case = {"version": 1, "op": f"aten::{op}", "args": calls(rows)[op]}
            file.write_text(json.dumps(case))
            times = harness.bare_calls("judge", file)
            runs = [
                harness.campaign("replay", file, *flags)
                for flags in (["--property=agreement"], [])
            ]
            costs.append([x for r in runs for x in (r.seconds, r.peak_megabytes)])
            row(
                *(f"`{op}`", rows * COLUMNS),
                *(1e3 * times["reference"], 1e3 * times["judging"], *costs[-1]),
            )
            judging[op, rows] = times["judging"] / times["reference"]
        growths += [large / small for small, large in zip(*costs)]
    print()
    goal("Growth of time or memory with 10 times the elements", max(growths), most=10)
    worst = max(judging, key=judging.__getitem__)
    goal(
        f"Judging against the reference, at most: `{worst[0]}`", judging[worst], most=2
    )
