"""Cases a second on a plain Python softmax: opsieve.check, and Hypothesis.

    ./run exec python bench/against_hypothesis.py

Both hold float32 tensors of up to 4 dims to LibTorch in float64, with any dim.
Times are CPU seconds, with all child processes, and without importing torch.
"""

import functools
import os
import statistics
import tempfile
from collections.abc import Callable
from typing import Any

import hypothesis
import torch
from hypothesis import strategies
from hypothesis.extra import numpy

import opsieve

ROUNDS = 3


def softmax(x: torch.Tensor, dim: int) -> torch.Tensor:
    e = (x - x.amax(dim, keepdim=True)).exp()
    return e / e.sum(dim, keepdim=True)


def with_opsieve(properties: list[str]) -> int:
    with tempfile.TemporaryDirectory() as out:
        return opsieve.check(
            softmax,
            like="aten::_softmax",
            domain="dtype=float32, rank=1..4, size=1..16",
            properties=properties,
            cases=20_000,
            out=out,
        ).cases


def with_hypothesis() -> int:
    count = 0
    shapes = numpy.array_shapes(min_dims=1, max_dims=4, max_side=16)
    values = strategies.floats(-1e4, 1e4, width=32)

    def test(array: Any, turn: int) -> None:
        nonlocal count
        count += 1
        x = torch.from_numpy(array)
        dim = turn % x.dim()
        torch.testing.assert_close(softmax(x, dim), x.double().softmax(dim).float())

    given = hypothesis.given(
        numpy.arrays("float32", shapes, elements=values), strategies.integers(0, 3)
    )
    settings = hypothesis.settings(
        max_examples=1000,
        deadline=None,
        database=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    settings(given(test))()
    return count


def rate(run: Callable[[], int]) -> float:
    before = sum(os.times()[:4])
    return run() / (sum(os.times()[:4]) - before)


def main() -> None:
    torch.set_num_threads(1)
    runs: dict[str, Callable[[], int]] = {
        "Hypothesis with assert_close": with_hypothesis,
        "opsieve, agreement": functools.partial(with_opsieve, ["agreement"]),
        "opsieve, all properties": functools.partial(with_opsieve, []),
    }
    rounds = [[rate(run) for run in runs.values()] for _ in range(ROUNDS)]
    medians = [statistics.median(rates) for rates in zip(*rounds)]
    for name, median in zip(runs, medians):
        print(f"{name:30} {median:8,.0f} cases/s {median / medians[0]:6.1f}x")


if __name__ == "__main__":
    main()
