# The windows of an empty batch are reshaped with a size of -1.

import torch
from torch._decomp import decomposition_table

aten = torch.ops.aten


def run(op, *args, **kwargs):
    return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    op(*args, **kwargs)
    run(op, *args, **kwargs)


check(aten.max_pool2d_with_indices.default, torch.zeros(0, 1, 1, 1), [1, 1], [1, 1])
check(
    aten.max_pool3d_with_indices.default,
    torch.zeros(0, 1, 1, 1, 1),
    [1, 1, 1],
    [1, 1, 1],
)
