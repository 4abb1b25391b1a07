# An empty result is made in the memory format of self, even if its rank is higher.

import torch
from torch._decomp import decomposition_table

aten = torch.ops.aten


def run(op, *args, **kwargs):
    return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    op(*args, **kwargs)
    run(op, *args, **kwargs)


check(
    aten.repeat.default,
    torch.zeros(2).as_strided([1, 2, 1, 1], [2, 1, 2, 2]),
    [1, 1, 1, 1, 0],
)
