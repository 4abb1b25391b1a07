# std is promoted to complex and then compared with 0, which raises TypeError.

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


check(aten.normal.Tensor_float, torch.zeros((), dtype=torch.complex64), 1.1)
