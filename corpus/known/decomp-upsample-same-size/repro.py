# Where a size stays the same, eager copies the input, and the decomposition resamples
# it by the given scale.

import torch
from torch._decomp import decomposition_table
from torch.utils import _pytree as pytree

aten = torch.ops.aten


def run(op, *args, **kwargs):
    return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    expected = pytree.tree_leaves(op(*args, **kwargs))
    got = pytree.tree_leaves(run(op, *args, **kwargs))
    torch.testing.assert_close(got, expected, equal_nan=True)


check(
    aten.upsample_linear1d.default,
    torch.tensor([0.0, 1.0]).view(1, 1, 2),
    [2],
    False,
    1.001,
)
check(
    aten.upsample_bilinear2d.vec,
    torch.tensor([0.0, 1.0]).view(1, 1, 2, 1),
    None,
    False,
    [1.01, 1.0],
)
check(
    aten.upsample_bilinear2d.default,
    torch.tensor([0.0, 1.0]).view(1, 1, 1, 2),
    [1, 2],
    False,
    None,
    1.001,
)
