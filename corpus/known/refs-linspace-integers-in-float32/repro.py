# Integer points are computed in float32, so large ones are rounded, or wrap.

import torch
from torch._decomp import decomposition_table
from torch._prims.context import TorchRefsMode
from torch.utils import _pytree as pytree

aten = torch.ops.aten


def run(op, *args, **kwargs):
    with TorchRefsMode():
        return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    expected = pytree.tree_leaves(op(*args, **kwargs))
    got = pytree.tree_leaves(run(op, *args, **kwargs))
    torch.testing.assert_close(got, expected, equal_nan=True)


check(aten.linspace.default, 0, 2147483647, 2, dtype=torch.int32)
