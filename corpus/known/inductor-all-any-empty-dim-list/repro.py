# dim=[] reduces over all dims, where eager reduces over none.

import torch
from torch.utils import _pytree as pytree

aten = torch.ops.aten


def run(op, *args, **kwargs):
    torch.compiler.reset()
    return torch.compile(lambda: op(*args, **kwargs), fullgraph=True)()


def check(op, *args, **kwargs):
    expected = pytree.tree_leaves(op(*args, **kwargs))
    got = pytree.tree_leaves(run(op, *args, **kwargs))
    torch.testing.assert_close(got, expected, equal_nan=True)


check(aten.all.dims, torch.zeros(1), [])
check(aten.any.dims, torch.zeros(1), [])
