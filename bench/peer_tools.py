"""How each peer makes cases, and the one comparison that they all get."""

import contextlib
import functools
import sys
import time
import types
import unittest
import warnings
from collections.abc import Callable
from typing import Any

import hypothesis
import torch
from operators import Operator
from torch.utils import _pytree as pytree

# Takes a function, its arguments and its keyword arguments.
Visit = Callable[[Callable[..., Any], tuple[Any, ...], dict[str, Any]], None]
# Makes cases until `visit` raises.
Peer = Callable[[Operator, Visit], None]


class Enough(BaseException):
    """Ends a peer's endless cases. Hypothesis lets a BaseException through."""


@functools.cache
def op_infos() -> dict[str, Any]:
    # OpInfo only subclasses it.
    stand_in = types.ModuleType("expecttest")
    vars(stand_in).update(TestCase=unittest.TestCase, ACCEPT=False)
    sys.modules.setdefault("expecttest", stand_in)
    from torch.testing._internal.common_methods_invocations import op_db

    return {info.name: info for info in op_db if not info.variant_test_name}


def op_info(op: Operator, visit: Visit) -> None:
    info = op_infos()[op.op_info]
    while True:
        # Without a new seed for each sample it is faster, and its values vary.
        for sample in info.sample_inputs("cpu", torch.float32, set_seed=False):
            visit(info.op, (sample.input, *sample.args), sample.kwargs)


def with_hypothesis(op: Operator, visit: Visit) -> None:
    overload = op.overload

    def test(call: tuple[Any, ...]) -> None:
        visit(overload, call, {})

    calls = hypothesis.strategies.composite(op.draw)()
    settings = hypothesis.settings(
        max_examples=10**9,
        deadline=None,
        database=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    hypothesis.seed(1)(settings(hypothesis.given(calls)(test)))()


def facto(op: Operator, visit: Visit) -> None:
    from facto.inputgen.argtuple.gen import ArgumentTupleGenerator
    from facto.specdb.db import SpecDictDB
    from facto.utils.ops import get_op_overload

    overload = get_op_overload(op.facto)
    generator = ArgumentTupleGenerator(SpecDictDB[op.facto])
    while True:
        for args, kwargs, _ in generator.gen():
            visit(overload, tuple(args), dict(kwargs))


def widened(value: Any) -> Any:
    is_float = isinstance(value, torch.Tensor) and value.is_floating_point()
    return value.double() if is_float else value


def compare(function: Callable[..., Any], args: Any, kwargs: Any) -> None:
    got = function(*args, **kwargs)
    expected = function(
        *map(widened, args), **{key: widened(value) for key, value in kwargs.items()}
    )
    # A miss of the fixed tolerance is a checked case too.
    with contextlib.suppress(AssertionError):
        torch.testing.assert_close(got, expected, check_dtype=False, equal_nan=True)


def rate(peer: Peer, op: Operator, seconds: float) -> float:
    """Checked cases a second, from the first case on, so without any start-up."""
    count, start, now = 0, 0.0, 0.0

    def visit(function: Callable[..., Any], args: Any, kwargs: Any) -> None:
        nonlocal count, start, now
        # A call that float64 refuses was not checked.
        with contextlib.suppress(RuntimeError):
            compare(function, args, kwargs)
            count += start > 0
        now = time.perf_counter()
        start = start or now
        if now - start > seconds:
            raise Enough

    with contextlib.suppress(Enough), warnings.catch_warnings(action="ignore"):
        peer(op, visit)
    return count / (now - start)


def first_calls(peer: Peer, op: Operator, count: int) -> list[list[Any]]:
    """The flattened arguments of each."""
    calls = []

    def visit(_: Callable[..., Any], args: Any, kwargs: Any) -> None:
        calls.append(pytree.tree_leaves((args, kwargs)))
        if len(calls) == count:
            raise Enough

    with contextlib.suppress(Enough):
        peer(op, visit)
    return calls
