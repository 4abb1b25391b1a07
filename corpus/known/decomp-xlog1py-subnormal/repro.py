# It multiplies by the result of log1p, whose CPU kernel gives 0 for the least
# subnormal.

import torch
from torch._decomp import decomposition_table
from torch.utils import _pytree as pytree

aten = torch.ops.aten


def run(op, *args, **kwargs):
    return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    expected = pytree.tree_leaves(op(*args, **kwargs))
    got = pytree.tree_leaves(run(op, *args, **kwargs))
    torch.testing.assert_close(got, expected, equal_nan=True, rtol=1e-3, atol=0)


check(
    aten.special_xlog1py.default,
    torch.tensor(100000000.0),
    torch.tensor(1.401298464324817e-45),
)
