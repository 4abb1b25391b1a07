# Integers are padded with one less than their least value. For a window that holds only
# padding, that wraps to the greatest.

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
    aten.max_pool2d_with_indices.default,
    torch.zeros(1, 2, 1, dtype=torch.int32),
    [2, 2],
    [1, 1],
    [0, 1],
    [1, 2],
)
check(
    aten.max_pool3d_with_indices.default,
    torch.zeros(1, 2, 1, 1, dtype=torch.int32),
    [2, 2, 1],
    [1, 1, 1],
    [0, 1, 0],
    [1, 2, 1],
)
