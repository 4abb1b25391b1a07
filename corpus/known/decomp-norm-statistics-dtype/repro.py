# With a half input and float32 parameters, statistics come back in another dtype than
# eager's.

import torch
from torch._decomp import decomposition_table
from torch.utils import _pytree as pytree

aten = torch.ops.aten


def run(op, *args, **kwargs):
    return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    expected = pytree.tree_leaves(op(*args, **kwargs))
    got = pytree.tree_leaves(run(op, *args, **kwargs))
    torch.testing.assert_close(got, expected, equal_nan=True)


check(
    aten.native_layer_norm.default,
    torch.zeros(1, dtype=torch.float16),
    [1],
    torch.zeros(1),
    None,
    1e-05,
)
check(
    aten.native_layer_norm.default,
    torch.zeros(1, dtype=torch.float16),
    [1],
    None,
    torch.zeros(1),
    1e-05,
)
check(
    aten.native_group_norm.default,
    torch.zeros(1, 1, dtype=torch.float16),
    torch.zeros(1),
    None,
    1,
    1,
    1,
    1,
    1e-05,
)
