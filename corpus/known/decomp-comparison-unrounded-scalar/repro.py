# A half tensor is compared with a scalar in float32, where eager rounds the scalar to
# its dtype first.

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


check(aten.gt.Scalar, torch.tensor(2.90625, dtype=torch.bfloat16), 2.9)
check(aten.gt.Scalar, torch.tensor(3.40625, dtype=torch.bfloat16), 3.4)
check(aten.eq.Scalar, torch.tensor(1.203125, dtype=torch.bfloat16), 1.2)
