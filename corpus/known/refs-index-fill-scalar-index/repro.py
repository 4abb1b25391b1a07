# With a 0-d index it goes through an index_copy that drops the dim from self, but not
# from the source.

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


check(
    aten.index_fill.int_Tensor,
    torch.zeros(1, 2, 1),
    2,
    torch.zeros((), dtype=torch.int64),
    torch.zeros(()),
)
check(
    aten.index_fill.int_Scalar,
    torch.zeros(2, 1, dtype=torch.complex128),
    1,
    torch.zeros((), dtype=torch.int64),
    1,
)
