# With a half input and float32 parameters, statistics have the input's dtype, where the
# CPU's are float32.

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
    torch.zeros(1, 1, dtype=torch.float16),
    torch.zeros(1),
    None,
    1,
    1,
    1,
    1,
    1e-05,
)
check(
    aten._native_batch_norm_legit.no_stats,
    torch.zeros(1, 1, dtype=torch.float16),
    None,
    torch.zeros(()),
    True,
    0.1,
    1e-05,
)
check(
    aten._native_batch_norm_legit.default,
    torch.zeros(2, 1, dtype=torch.float16),
    None,
    None,
    torch.zeros(1),
    torch.zeros(1),
    True,
    0.1,
    1e-05,
)
