# For a 0-d self it goes through index_copy, which takes no int32 index.

import torch
from torch._decomp import decomposition_table

aten = torch.ops.aten


def run(op, *args, **kwargs):
    return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    op(*args, **kwargs)
    run(op, *args, **kwargs)


check(aten.index_select.default, torch.zeros(()), 0, torch.zeros(1, dtype=torch.int32))
