# The check that an empty tensor has an identity does not wrap a negative dim, and so
# refuses it.

from math import inf

import torch
from torch._decomp import decomposition_table

aten = torch.ops.aten


def run(op, *args, **kwargs):
    return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    op(*args, **kwargs)
    run(op, *args, **kwargs)


check(aten.linalg_vector_norm.default, torch.zeros(0, 1), inf, [-1])
