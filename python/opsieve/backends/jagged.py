"""The Python side of the back ends `jagged` and `strided-nested`.

backends/nested_backend.cc calls one operator, which makes the nested tensors,
runs the call and unbinds its results. All else is done in C++.
"""

import inspect
import json
import logging
from typing import Any

import torch

# Cached lengths import this, which would take each new worker seconds.
import torch._dynamo
import torch.nested._internal.ops

from opsieve import _core, _operators
from opsieve.runners import nested

_MOST_TENSORS = 8


class MalformedResult(Exception):
    """A nested tensor whose structure does not fit its values."""


def _number(stored: Any) -> Any:
    if isinstance(stored, list):
        return complex(*map(float, stored))
    return float(stored) if isinstance(stored, str) else stored


def _value(name: str, stored: Any) -> Any:
    """An argument other than a tensor, as a case file has it."""
    if isinstance(stored, dict) and "scalar_type" in stored:
        return getattr(torch, stored["scalar_type"])
    if isinstance(stored, dict):
        return _number(stored["number"])
    return getattr(torch, stored) if name == "memory_format" and stored else stored


def _arguments(request: Any, tensors: Any) -> dict[str, Any]:
    given, lists, forms = {}, request["args"], {}
    for entry, tensor in zip(request["tensors"], tensors):
        leaf = tensor.detach().requires_grad_(entry["requires_grad"])
        name, _, place = entry["name"].rstrip("]").partition("[")
        if place:
            lists[name][int(place)] = leaf
        else:
            given[name] = leaf
        if "form" in entry:
            forms[entry["name"]] = entry["form"]
    others = {name: _value(name, stored) for name, stored in lists.items()}
    return nested.nest(given | others, forms, request["layout"])


def _unbound(results: list[Any]) -> list[torch.Tensor]:
    """The components of all results, and then how many each has, or -1."""
    arrays, counts = [], []
    for result in results:
        try:
            parts = result.detach().unbind() if result.is_nested else [result]
        except (RuntimeError, ValueError, IndexError) as error:
            raise MalformedResult(f"the result cannot be unbound: {error}") from error
        arrays += [part.detach() for part in parts]
        counts.append(len(parts) if result.is_nested else -1)
    return [*arrays, torch.tensor(counts, dtype=torch.int64)]


def _call(text: str, cotangents: list[Any], *tensors: Any) -> list[torch.Tensor]:
    request = json.loads(text)
    op = _operators.find_operator(request["op"])
    try:
        args = _arguments(request, tensors)
        if request["backward"]:
            return _unbound(nested.backward(op, args, cotangents))
        return _unbound(nested.forward(op, args))
    except Exception as error:  # noqa: BLE001
        message = f"{type(error).__name__}: {error}".encode(errors="replace")
        return [torch.frombuffer(bytearray(message), dtype=torch.uint8)]


# Nested tensors make it warn about a function that they call themselves.
logging.getLogger("torch.fx._symbolic_trace").setLevel(logging.ERROR)

_slots = ", ".join(f"Tensor? tensor{i}" for i in range(_MOST_TENSORS))
_operators.define(
    "opsieve_nested::call",
    f"(str request, Tensor[] cotangents, {_slots}) -> Tensor[]",
    _call,
)
_core.register_jagged_backends(inspect.getsource(nested))
