# 2 to the power of the exponent overflows by itself, so 0 becomes NaN and small numbers
# infinite.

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


check(aten.ldexp.Tensor, torch.zeros(()), torch.tensor(255, dtype=torch.uint8))
check(aten.ldexp.Tensor, torch.zeros((), dtype=torch.float16), torch.tensor(90))
