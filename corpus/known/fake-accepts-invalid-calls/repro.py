# The fake kernel lacks a check that the CPU kernel makes, and returns a result.

import unittest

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
    refusals = RuntimeError, IndexError, ValueError, TypeError, AssertionError
    try:
        op(*args, **kwargs)
    except refusals as refusal:
        with unittest.TestCase().assertRaises(refusals, msg=f"{op}: {refusal}"):
            run(op, *args, **kwargs)


check(aten._adaptive_avg_pool2d.default, torch.zeros(1, 1, 0), [1, 1])
check(aten.adaptive_avg_pool2d.default, torch.zeros(1, 1, 0), [1, 2])
check(aten.adaptive_avg_pool3d.default, torch.zeros(1, 1, 1, 0), [1, 1, 2])
check(
    aten.conv2d.default,
    torch.zeros(1, 1, 1),
    torch.zeros(1, 1, 1, 1),
    None,
    [1, 1],
    [0, 0],
    [1, 0],
)
check(
    aten.convolution.default,
    torch.zeros(1, 1, 1),
    torch.zeros(1, 1, 1),
    None,
    [1],
    [0],
    [1],
    True,
    [1],
    1,
)
check(aten.diagonal_scatter.default, torch.zeros(1, 1), torch.zeros(()), 0, 1)
check(aten.diagonal_scatter.default, torch.zeros(1, 1), torch.zeros(1, 1), 0, 1, 0)
check(aten.index_add.default, torch.zeros(()), 0, torch.zeros(()), torch.zeros(()))
check(aten.index_fill.int_Scalar, torch.zeros(()), 0, torch.zeros(()), 1)
check(
    aten.index_put.default,
    torch.zeros(1, 2),
    [torch.zeros((), dtype=torch.int64)],
    torch.zeros(3),
)
check(
    aten.index_select.default, torch.zeros(()), 0, torch.zeros(1, 1, dtype=torch.int64)
)
check(aten.max.default, torch.zeros(0))
check(aten.min.default, torch.zeros(0))
check(aten.min.dim, torch.zeros(0), 0)
check(aten.mode.default, torch.zeros(0), 0)
check(aten.nanmedian.dim, torch.zeros(0), 0)
check(aten.mvlgamma.default, torch.tensor(1.0), 0)
check(aten.special_multigammaln.default, torch.tensor(1.0), 0)
check(aten.randint.default, 2147483649, [], dtype=torch.int32)
check(aten.randint_like.default, torch.zeros(()), 0)
check(aten.reflection_pad2d.default, torch.zeros(1, 1, 1, 1, 1), [0, 0, 0, 0])
check(aten.replication_pad2d.default, torch.zeros(1, 1, 1, 1, 1), [0, 0, 0, 0])
check(aten.select.int, torch.zeros(1), -2, 0)
check(aten.slice_scatter.default, torch.zeros(1), torch.zeros(()), 1)
check(aten.select_scatter.default, torch.zeros(()), torch.zeros(()), 0, 0)
check(aten.uniform.default, torch.zeros(()), 0.0, -1.0)
check(aten.argsort.default, torch.zeros(()), 1)
check(aten.softmax.int, torch.zeros(()), 1)
check(aten.sort.stable, torch.zeros(()), stable=False, dim=1)
