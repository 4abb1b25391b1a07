"""Runs an operator on fake tensors, and gives unwritten real ones like its results."""

from typing import Any

import torch
from torch._subclasses import fake_tensor
from torch.utils import _pytree as pytree

_NEEDS_VALUES = (
    fake_tensor.DataDependentOutputException,
    fake_tensor.DynamicOutputShapeException,
    fake_tensor.UnsupportedOperatorException,
)


def run(op: Any, *args: Any, **kwargs: Any) -> Any:
    mode = fake_tensor.FakeTensorMode(allow_fallback_kernels=False)
    # A result must not depend on earlier calls.
    mode.cache_enabled = False
    args, kwargs = pytree.tree_map_only(torch.Tensor, mode.from_tensor, (args, kwargs))
    try:
        with mode:
            result = op(*args, **kwargs)
    except _NEEDS_VALUES as error:
        raise NotImplementedError(type(error).__name__) from error
    return pytree.tree_map_only(torch.Tensor, _unwritten_like, result)


def _unwritten_like(x: torch.Tensor) -> torch.Tensor:
    result = torch.empty_strided(x.shape, x.stride(), dtype=x.dtype)
    result = result.conj() if x.is_conj() else result
    return result._neg_view() if x.is_neg() else result
