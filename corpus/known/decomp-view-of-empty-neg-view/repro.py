# Viewing an empty tensor with the neg or conj bit trips an internal assert.

import torch
from torch._decomp import decomposition_table

aten = torch.ops.aten


def run(op, *args, **kwargs):
    return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    op(*args, **kwargs)
    run(op, *args, **kwargs)


check(aten.view.default, torch.zeros(0).neg()._neg_view(), [0])
