# A half operand is cast to float32 first, which makes an overlapping one dense. So it
# decides the result's strides, as it does not on the CPU.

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
    aten.glu.default, torch.zeros(5, dtype=torch.float16).as_strided([2, 4], [1, 1]), 1
)
check(
    aten.fmod.Tensor,
    torch.zeros(2, dtype=torch.float16).as_strided([2, 2], [1, 0]),
    torch.zeros(4, dtype=torch.float16).as_strided([2, 2], [1, 2]),
)
check(
    aten.maximum.default,
    torch.zeros(2, dtype=torch.float16).as_strided([2, 2], [0, 1]),
    torch.zeros(4, dtype=torch.float16).as_strided([2, 2], [1, 2]),
)
