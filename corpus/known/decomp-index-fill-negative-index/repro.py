# It goes through index_copy, which takes no negative index.

import torch
from torch._decomp import decomposition_table

aten = torch.ops.aten


def run(op, *args, **kwargs):
    return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    op(*args, **kwargs)
    run(op, *args, **kwargs)


check(aten.index_fill.int_Scalar, torch.zeros(()), 0, torch.tensor([-1]), 1)
check(
    aten.index_fill.int_Tensor, torch.zeros(()), 0, torch.tensor([-1]), torch.zeros(())
)
