# It makes a view first, so it refuses strides that eager copies from.

import torch
from torch._decomp import decomposition_table

aten = torch.ops.aten


def run(op, *args, **kwargs):
    return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    op(*args, **kwargs)
    run(op, *args, **kwargs)


check(aten.view_copy.default, torch.zeros(4).as_strided([2, 2], [1, 2]), [4])
