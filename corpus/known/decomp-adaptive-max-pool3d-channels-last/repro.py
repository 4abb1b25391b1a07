# It calls max_pool3d_with_indices, which refuses a 4-D input whose strides look
# channels-last.

import torch
from torch._decomp import decomposition_table

aten = torch.ops.aten


def run(op, *args, **kwargs):
    return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    op(*args, **kwargs)
    run(op, *args, **kwargs)


check(
    aten.adaptive_max_pool3d.default,
    torch.zeros(2).as_strided([1, 1, 2, 1], [2, 1, 1, 1]),
    [1, 2, 1],
)
