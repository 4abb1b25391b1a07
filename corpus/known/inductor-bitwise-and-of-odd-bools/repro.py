# Bools are combined as bytes, so a True that is stored as 2 and one that is 1 give
# False.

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
    aten.bitwise_and.Tensor, torch.tensor(2).byte().view(torch.bool), torch.tensor(True)
)
