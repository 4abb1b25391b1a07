# prims.as_strided is declared to write to its input, so a conj or neg view is first
# replaced by a copy. That trips an internal assert, or is too small for the strides.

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


check(aten.glu.default, torch.zeros(2).neg()._neg_view(), 0)
check(aten.fft_fft.default, torch.zeros(2).neg()._neg_view(), 1, 0)
check(aten.fft_rfft.default, torch.zeros(2).neg()._neg_view(), 1, 0)
