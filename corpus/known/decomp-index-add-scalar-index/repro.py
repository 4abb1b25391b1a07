# A 0-d index drops the dim from self but not from the source, which then does not fit.

import torch
from torch._decomp import decomposition_table

aten = torch.ops.aten


def run(op, *args, **kwargs):
    return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    op(*args, **kwargs)
    run(op, *args, **kwargs)


check(
    aten.index_add.default,
    torch.zeros(1),
    0,
    torch.zeros((), dtype=torch.int64),
    torch.zeros(1),
)
