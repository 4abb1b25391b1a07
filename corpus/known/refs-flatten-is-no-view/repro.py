# Flattening calls prims.collapse_view on strides that allow no view.

import torch
from torch._decomp import decomposition_table
from torch._prims.context import TorchRefsMode

aten = torch.ops.aten


def run(op, *args, **kwargs):
    with TorchRefsMode():
        return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    op(*args, **kwargs)
    run(op, *args, **kwargs)


check(aten.repeat.default, torch.zeros(2, 1, 1, 1), [2, 1, 1, 2])
check(aten.roll.default, torch.zeros(4).as_strided([2, 1, 2], [1, 2, 2]), [1])
