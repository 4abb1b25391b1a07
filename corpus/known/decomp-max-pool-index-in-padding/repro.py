# Padding is -inf, or the least int64. Where the maximum is that too, the index may be
# of the padding.

from math import inf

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
    torch.tensor([[[-inf]]]),
    [2, 1],
    [1, 1],
    [1, 0],
)
