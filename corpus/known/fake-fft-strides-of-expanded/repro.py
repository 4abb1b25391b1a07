# Batch dims with equal strides are put in another order than by the CPU's kernel.

import torch
from torch._subclasses import FakeTensorMode
from torch.utils import _pytree as pytree

aten = torch.ops.aten


def run(op, *args, **kwargs):
    with FakeTensorMode() as mode:
        args, kwargs = pytree.tree_map_only(
            torch.Tensor, mode.from_tensor, (args, kwargs)
        )
        return op(*args, **kwargs)


def geometry(result):
    return [
        (x.dtype, x.shape, [step for step, n in zip(x.stride(), x.shape) if n > 1])
        for x in pytree.tree_leaves(result)
        if x is not None
    ]


def check(op, *args, **kwargs):
    expected = geometry(op(*args, **kwargs))
    got = geometry(run(op, *args, **kwargs))
    assert got == expected, (got, expected)


check(
    aten.fft_rfftn.default, torch.zeros(1).as_strided([1, 2, 2], [1, 0, 0]), None, [0]
)
check(
    aten._fft_c2c.default,
    torch.zeros(1, dtype=torch.complex64).as_strided([1, 2, 2], [1, 0, 0]),
    [0],
    0,
    False,
)
