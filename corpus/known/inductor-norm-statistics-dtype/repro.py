# With a half input and float32 parameters, statistics have the input's dtype, where
# eager's are float32.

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
    aten._native_batch_norm_legit.no_stats,
    torch.zeros(1, 1, dtype=torch.float16),
    torch.zeros(()),
    None,
    True,
    0.1,
    1e-05,
)
