# Where the matrix is empty, the bias is returned without being broadcast.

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


check(aten.addmv.default, torch.zeros(()), torch.zeros(1, 0), torch.zeros(0))
