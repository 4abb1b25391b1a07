# The check for an empty input passes an int where a bool is needed, and raises
# TypeError.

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


check(aten.upsample_nearest1d.default, torch.zeros(0, 1, 1), [1])
check(aten.upsample_nearest1d.vec, torch.zeros(0, 1, 1), [1], None)
check(aten._upsample_nearest_exact1d.default, torch.zeros(0, 1, 1), [1])
