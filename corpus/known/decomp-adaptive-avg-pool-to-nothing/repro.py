# An output size of 0 is divided by.

import torch
from torch._decomp import decomposition_table

aten = torch.ops.aten


def run(op, *args, **kwargs):
    return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    op(*args, **kwargs)
    run(op, *args, **kwargs)


check(aten._adaptive_avg_pool2d.default, torch.zeros(1, 1, 1), [0, 1])
