# The strides are those that a reference of several steps ends with. Unless the operands
# are alike, the CPU's single loop may choose others.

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


check(aten.xlogy.Tensor, torch.zeros(2, 2), torch.zeros(4).as_strided([2, 2], [1, 2]))
check(aten.copysign.Tensor, torch.zeros(4).as_strided([2, 2], [1, 2]), torch.zeros(2))
check(
    aten.logaddexp.default, torch.zeros(()), torch.zeros(4).as_strided([2, 2], [1, 2])
)
check(
    aten.logaddexp2.default, torch.zeros(()), torch.zeros(4).as_strided([2, 2], [1, 2])
)
