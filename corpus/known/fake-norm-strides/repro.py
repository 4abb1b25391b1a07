# For an input that is not contiguous, the result has other strides than the CPU
# kernel's.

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
    aten.native_group_norm.default,
    torch.zeros(8).as_strided([2, 2, 2, 1], [4, 1, 2, 2]),
    None,
    None,
    2,
    2,
    2,
    1,
    1e-05,
)
check(
    aten._native_batch_norm_legit.default,
    torch.zeros(4).as_strided([2, 2], [1, 2]),
    None,
    None,
    torch.zeros(2),
    torch.zeros(2),
    False,
    0.1,
    1e-05,
)
check(
    aten._native_batch_norm_legit_no_training.default,
    torch.zeros(4).as_strided([2, 2], [1, 2]),
    None,
    None,
    torch.zeros(2),
    torch.zeros(2),
    0.1,
    1e-05,
)
