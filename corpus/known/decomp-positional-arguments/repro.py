# The function is registered for an overload whose positional arguments it does not
# take.

import torch
from torch._decomp import decomposition_table

aten = torch.ops.aten


def run(op, *args, **kwargs):
    return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    op(*args, **kwargs)
    run(op, *args, **kwargs)


check(aten.add.Scalar, torch.zeros(()), 1, 2)
check(aten.sub.Scalar, torch.zeros(()), 1, 1.0)
check(aten.sub.Scalar, torch.zeros(()), 1, 0.5)
