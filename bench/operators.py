"""The operators that every side is timed on, one for each family."""

import dataclasses
from collections.abc import Callable
from typing import Any

import torch
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

Draw = Callable[..., Any]
Call = tuple[Any, ...]
# What a test with a fixed tolerance can take.
VALUES = st.floats(-4, 4, width=32)


def shape(draw: Draw, min_rank: int = 1, max_rank: int = 4) -> tuple[int, ...]:
    shapes = arrays.array_shapes(min_dims=min_rank, max_dims=max_rank, max_side=12)
    return tuple(draw(shapes))


def tensor(draw: Draw, *sizes: int) -> torch.Tensor:
    array = draw(arrays.arrays("float32", sizes or shape(draw), elements=VALUES))
    return torch.from_numpy(array)


def indices(draw: Draw, count: int, *sizes: int) -> torch.Tensor:
    elements = st.integers(0, count - 1)
    return torch.from_numpy(draw(arrays.arrays("int64", sizes, elements=elements)))


def up_to(draw: Draw, most: int) -> int:
    return int(draw(st.integers(1, most)))


def unary(draw: Draw) -> Call:
    return (tensor(draw),)


def binary(draw: Draw) -> Call:
    x = tensor(draw)
    return x, tensor(draw, *x.shape[-up_to(draw, x.dim()) :])


def along_dim(draw: Draw) -> Call:
    x = tensor(draw)
    return x, up_to(draw, x.dim()) - 1


def along_dims(draw: Draw) -> Call:
    x, dim = along_dim(draw)
    return x, [dim]


def where(draw: Draw) -> Call:
    x, y = binary(draw)
    return indices(draw, 2, *x.shape).bool(), x, y


def softmax(draw: Draw) -> Call:
    return *along_dim(draw), False


def layer_norm(draw: Draw) -> Call:
    x = tensor(draw)
    size = x.shape[-1]
    return x, [size], tensor(draw, size), tensor(draw, size), 1e-5


def mm(draw: Draw) -> Call:
    m, k, n = shape(draw, 3, 3)
    return tensor(draw, m, k), tensor(draw, k, n)


def image(draw: Draw) -> torch.Tensor:
    return tensor(draw, up_to(draw, 2), *shape(draw, 3, 3))


def window(draw: Draw, x: torch.Tensor) -> list[int]:
    return [up_to(draw, min(size, 3)) for size in x.shape[2:]]


def convolution(draw: Draw) -> Call:
    x, filters = image(draw), up_to(draw, 4)
    weight = tensor(draw, filters, x.shape[1], *window(draw, x))
    stride = [up_to(draw, 2)] * 2
    return x, weight, tensor(draw, filters), stride, [1, 1], [1, 1], False, [0, 0], 1


def pool(draw: Draw) -> Call:
    x = image(draw)
    return x, window(draw, x), window(draw, x)


def upsample(draw: Draw) -> Call:
    return image(draw), shape(draw, 2, 2), draw(st.booleans()), None


def pad(draw: Draw) -> Call:
    return tensor(draw), shape(draw, 2, 2), draw(VALUES)


def embedding(draw: Draw) -> Call:
    table = tensor(draw, *shape(draw, 2, 2))
    return table, indices(draw, len(table), *shape(draw, 1, 2))


def gather(draw: Draw) -> Call:
    x, dim = along_dim(draw)
    return x, dim, indices(draw, x.shape[dim], *x.shape)


def scatter(draw: Draw) -> Call:
    x, dim, index = gather(draw)
    return x, dim, index, tensor(draw, *x.shape)


def topk(draw: Draw) -> Call:
    x, dim = along_dim(draw)
    return x, up_to(draw, x.shape[dim]), dim


def permute(draw: Draw) -> Call:
    x = tensor(draw)
    return x, draw(st.permutations(range(x.dim())))


def split(draw: Draw) -> Call:
    x, dim = along_dim(draw)
    return x, up_to(draw, x.shape[dim]), dim


def attention(draw: Draw) -> Call:
    heads, queries, keys, depth = shape(draw, 4, 4)
    return tuple(tensor(draw, 1, heads, n, depth) for n in (queries, keys, keys))


def full_like(draw: Draw) -> Call:
    return tensor(draw), draw(VALUES)


def invertible(draw: Draw) -> Call:
    size = up_to(draw, 12)
    return (tensor(draw, size, size) + 64 * torch.eye(size),)


@dataclasses.dataclass(frozen=True)
class Operator:
    name: str  # As in its schema, without "aten::".
    op_info: str
    facto: str | None
    draw: Callable[[Draw], Call]  # For Hypothesis.

    @property
    def overload(self) -> Any:
        packet, _, overload = self.name.partition(".")
        return getattr(getattr(torch.ops.aten, packet), overload or "default")


F = "nn.functional."
OPERATORS = [
    Operator("sin", "sin", "sin.default", unary),
    Operator("gelu", F + "gelu", "gelu.default", unary),
    Operator("add.Tensor", "add", "add.Tensor", binary),
    Operator("atan2", "atan2", "atan2.default", binary),
    Operator("lt.Tensor", "lt", "lt.Tensor", binary),
    Operator("where.self", "where", "where.self", where),
    Operator("sum.dim_IntList", "sum", "sum.dim_IntList", along_dims),
    Operator("amax", "amax", "amax.default", along_dims),
    Operator("var.correction", "var", "var.correction", along_dims),
    Operator("cumsum", "cumsum", "cumsum.default", along_dim),
    Operator("_softmax", "softmax", "_softmax.default", softmax),
    Operator(
        "native_layer_norm",
        "native_layer_norm",
        "native_layer_norm.default",
        layer_norm,
    ),
    Operator("mm", "mm", "mm.default", mm),
    Operator("convolution", F + "conv2d", "convolution.default", convolution),
    Operator("avg_pool2d", F + "avg_pool2d", "avg_pool2d.default", pool),
    Operator(
        "upsample_bilinear2d.vec",
        F + "upsample_bilinear",
        None,  # Its spec divides by an empty size.
        upsample,
    ),
    Operator("constant_pad_nd", "constant_pad_nd", "constant_pad_nd.default", pad),
    Operator("embedding", F + "embedding", "embedding.default", embedding),
    Operator("gather", "gather", "gather.default", gather),
    Operator("scatter_add", "scatter_add", "scatter_add.default", scatter),
    Operator("topk", "topk", "topk.default", topk),
    Operator("clone", "clone", "clone.default", unary),
    Operator("permute", "permute", "permute_copy.default", permute),
    Operator("split.Tensor", "split", "split_copy.Tensor", split),
    Operator("full_like", "full_like", "full_like.default", full_like),
    Operator("fft_fft", "fft.fft", None, unary),
    Operator(
        "scaled_dot_product_attention",
        F + "scaled_dot_product_attention",
        "_scaled_dot_product_attention_math.default",
        attention,
    ),
    # One whose generator opsieve has learnt from samples.
    Operator("linalg_inv", "linalg.inv", None, invertible),
]
