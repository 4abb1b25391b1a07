# A bool shift is refused, which eager promotes.

import torch
from torch._subclasses import FakeTensorMode
from torch.utils import _pytree as pytree

aten = torch.ops.aten


def run(op, *args, **kwargs):
    with FakeTensorMode() as mode:
        args, kwargs = pytree.tree_map_only(
            torch.Tensor, mode.from_tensor, (args, kwargs)
        )
        return op(*args, **kwargs)


def check(op, *args, **kwargs):
    op(*args, **kwargs)
    run(op, *args, **kwargs)


check(
    aten.__rshift__.Tensor,
    torch.zeros((), dtype=torch.int64),
    torch.zeros((), dtype=torch.bool),
)
check(
    aten.__lshift__.Tensor,
    torch.zeros((), dtype=torch.int64),
    torch.zeros((), dtype=torch.bool),
)
