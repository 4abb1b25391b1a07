# Where a window holds a NaN, the maximum is NaN but the index is of another element.

from math import nan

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


check(
    aten.adaptive_max_pool2d.default,
    torch.tensor([0.0, nan, 0.0]).view(1, 1, 3),
    [1, 2],
)
