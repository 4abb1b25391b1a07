"""Tests a softmax in plain Python, and prints how many cases that was.

    python_api.py all|agreement|hypothesis

The first two are properties for opsieve.check. Each side holds float32 tensors
of up to 4 dims to LibTorch in float64, with any dim.
"""

import sys
import tempfile
from typing import Any

import hypothesis
import torch
from hypothesis import strategies
from hypothesis.extra import numpy

import opsieve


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
            cases=50_000,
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
        max_examples=2000,
        deadline=None,
        database=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    settings(given(test))()
    return count


def main(side: str) -> None:
    torch.set_num_threads(1)
    properties = [] if side == "all" else [side]
    cases = with_hypothesis() if side == "hypothesis" else with_opsieve(properties)
    print(f"cases={cases}")


if __name__ == "__main__":
    main(sys.argv[1])
