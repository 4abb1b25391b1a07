"""Calls an ATen operator on nested tensors."""

from itertools import pairwise
from typing import Any

import torch
from torch.utils._pytree import tree_leaves

# A nested tensor's offsets, lengths, ragged_dim and cached_lengths.
Form = dict[str, Any]

# In a list of sizes, this stands for the size of self's ragged dim.
RAGGED_SIZE = -2


def components(values: torch.Tensor, form: Form) -> list[torch.Tensor]:
    offsets = form["offsets"]
    lengths = form["lengths"] or [b - a for a, b in pairwise(offsets)]
    dim = form["ragged_dim"] - 1
    return [values.narrow(dim, start, n) for start, n in zip(offsets, lengths)]


def jagged(values: torch.Tensor, form: Form, made: dict[Any, torch.Tensor]) -> Any:
    # Two structures are the same to PyTorch only if they share these tensors.
    offsets, lengths = (
        made.setdefault((key, *form[key]), torch.tensor(form[key], dtype=torch.int64))
        for key in ("offsets", "lengths")
    )
    known = lengths if form["lengths"] else offsets.diff()
    return torch.nested.nested_tensor_from_jagged(
        values,
        offsets,
        lengths if form["lengths"] else None,
        jagged_dim=form["ragged_dim"],
        min_seqlen=int(known.min()) if form["cached_lengths"] else None,
        max_seqlen=int(known.max()) if form["cached_lengths"] else None,
    )


def strided_nested(values: torch.Tensor, form: Form) -> Any:
    dim = 0 if values.is_contiguous() else form["ragged_dim"] - 1
    parts = [part.transpose(0, dim).contiguous() for part in components(values, form)]
    nested = torch.nested.nested_tensor(parts, layout=torch.strided)
    return nested.transpose(1, dim + 1) if dim else nested


def with_ragged_size(sizes: list[int], self: Any, dim: int) -> list[Any]:
    if self.layout == torch.jagged:
        return [self.shape[dim] if n == RAGGED_SIZE else n for n in sizes]
    # Here -1 keeps the size that its dim has, and nothing else can be said.
    if RAGGED_SIZE in sizes and (-1 in sizes or sizes.index(RAGGED_SIZE) != dim):
        raise NotImplementedError("the strided layout infers and moves no size")
    return [-1 if n == RAGGED_SIZE else n for n in sizes]


def nest(args: dict[str, Any], forms: dict[str, Form], layout: str) -> dict[str, Any]:
    """Turns the packed values of the tensors in `forms` into nested tensors."""
    made: dict[Any, torch.Tensor] = {}

    def convert(name: str, value: Any) -> Any:
        if isinstance(value, list):
            return [convert(f"{name}[{i}]", item) for i, item in enumerate(value)]
        if name not in forms:
            return value
        tensor = (
            jagged(value.detach(), forms[name], made)
            if layout == "jagged"
            else strided_nested(value.detach(), forms[name])
        )
        return tensor.requires_grad_(value.requires_grad)

    nested = {name: convert(name, value) for name, value in args.items()}
    for name in nested.keys() & {"size", "shape"}:
        dim = forms["self"]["ragged_dim"]
        nested[name] = with_ragged_size(nested[name], nested["self"], dim)
    return nested


def embedding_bag(
    weight: Any, indices: Any, offsets: Any, mode: int, **rest: Any
) -> Any:
    name = dict(enumerate(("sum", "mean", "max"))).get(mode, str(mode))
    return torch.nn.functional.embedding_bag(indices, weight, mode=name, **rest)


def from_padded(padded: Any, nt_example: Any) -> Any:
    if nt_example.layout == torch.strided:
        return torch.ops.aten._nested_from_padded_and_nested_example(padded, nt_example)
    dim = nt_example._ragged_idx
    if nt_example.lengths() is not None:
        return torch.nested.narrow(padded, dim, 0, nt_example.lengths(), torch.jagged)
    return torch.nested._internal.nested_tensor.nested_from_padded(
        padded, nt_example.offsets(), dim, sum_S=int(nt_example.offsets()[-1])
    )


# PyTorch looks for nested tensors in these functions, and not in the operators.
FUNCTIONS: dict[str, Any] = {
    "aten::embedding_bag": embedding_bag,
    "aten::flatten": lambda self, **rest: torch.flatten(self, **rest),
    "aten::rms_norm": torch.nn.functional.rms_norm,
    "aten::_nested_from_padded_and_nested_example": from_padded,
}


def forward(op: Any, args: dict[str, Any]) -> list[Any]:
    result = FUNCTIONS.get(op._schema.name, op)(**args)
    return list(result) if isinstance(result, (list, tuple)) else [result]


def leaves(args: dict[str, Any]) -> list[Any]:
    return [x for x in tree_leaves(args) if getattr(x, "requires_grad", False)]


def backward(op: Any, args: dict[str, Any], cotangents: list[Any]) -> list[Any]:
    """There is a cotangent for each component, and for each dense result."""
    given = iter(cotangents)
    outputs, starts = [], []
    for result in forward(op, args):
        start = result.detach().clone()
        if start.layout == torch.jagged:
            start.values().zero_()  # Its holes.
        for part in start.unbind() if start.is_nested else [start]:
            part.copy_(next(given))
        if result.requires_grad:
            outputs.append(result)
            starts.append(start)
    inputs = leaves(args)
    found = [None] * len(inputs)
    if outputs:
        found = list(torch.autograd.grad(outputs, inputs, starts, allow_unused=True))
    return [x.detach() * 0 if g is None else g for x, g in zip(inputs, found)]
