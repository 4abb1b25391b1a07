"""Runs an operator on the meta device, and gives unwritten real tensors like its results."""

import re
from typing import Any

import torch
from torch.utils import _pytree as pytree

_NEEDS_VALUES = re.compile("on meta tensors|out of meta tensor|data-independent")


def run(op: Any, *args: Any, **kwargs: Any) -> Any:
    args, kwargs = pytree.tree_map_only(torch.Tensor, _on_meta, (args, kwargs))
    if any(a.name == "device" and a.kwarg_only for a in op._schema.arguments):
        kwargs["device"] = "meta"
    try:
        result = op(*args, **kwargs)
    except RuntimeError as error:
        if _NEEDS_VALUES.search(str(error)):
            raise NotImplementedError("it needs the values") from error
        raise
    return pytree.tree_map_only(torch.Tensor, _unwritten_like, result)


def _on_meta(x: torch.Tensor) -> torch.Tensor:
    count = x.untyped_storage().nbytes() // x.itemsize
    storage = torch.empty(count, dtype=x.dtype, device="meta")
    return _with_bits_of(x, storage.as_strided(x.shape, x.stride(), x.storage_offset()))


def _unwritten_like(x: torch.Tensor) -> torch.Tensor:
    return _with_bits_of(x, torch.empty_strided(x.shape, x.stride(), dtype=x.dtype))


def _with_bits_of(x: torch.Tensor, result: torch.Tensor) -> torch.Tensor:
    result = result.conj() if x.is_conj() else result
    return result._neg_view() if x.is_neg() else result
