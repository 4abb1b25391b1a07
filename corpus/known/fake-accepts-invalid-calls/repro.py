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
check(aten._adaptive_avg_pool3d.default, torch.zeros(1, 1, 1, 0), [1, 1, 1])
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
    aten.conv3d.default,
    torch.zeros(1, 1, 1, 1),
    torch.zeros(1, 1, 1, 1, 1),
    None,
    [1, 1, 1],
    [0, 0, 0],
    [1, 1, 0],
)
check(
    aten.convolution.default,
    torch.zeros(1, 1, 1),
    torch.zeros(1, 1, 1),
    None,
    [1],
    [0],
    [0],
    False,
    [0],
    1,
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
check(
    aten.conv_transpose1d.default,
    torch.zeros(1, 1),
    torch.zeros(1, 1, 1),
    None,
    [1],
    [0],
    [1],
)
check(
    aten.conv_transpose2d.input,
    torch.zeros(1, 1, 1),
    torch.zeros(1, 1, 1, 1),
    None,
    [1, 1],
    [0, 0],
    [0, 1],
)
check(
    aten.conv_transpose3d.input,
    torch.zeros(1, 1, 1, 1),
    torch.zeros(1, 1, 1, 1, 1),
    None,
    [1, 1, 1],
    [0, 0, 0],
    [0, 0, 1],
)
check(aten.diagonal_scatter.default, torch.zeros(1, 1), torch.zeros(()), 0, 1)
check(aten.diagonal_scatter.default, torch.zeros(1, 1), torch.zeros(1, 1), 0, 1, 0)
check(aten.index_add.default, torch.zeros(()), 0, torch.zeros(()), torch.zeros(()))
check(aten.index_fill.int_Scalar, torch.zeros(()), 0, torch.zeros(()), 1)
check(aten.embedding_renorm.default, torch.zeros(1, 1), torch.zeros(()), 1.0, 2.0)
check(aten.index_copy.default, torch.zeros(()), 0, torch.zeros(()), torch.zeros(()))
check(aten.index_fill.int_Tensor, torch.zeros(()), 0, torch.zeros(()), torch.zeros(()))
check(aten.index_select.default, torch.zeros(()), 0, torch.zeros(()))
check(
    aten.index_put.default,
    torch.zeros(1, 2),
    [torch.zeros((), dtype=torch.int64)],
    torch.zeros(3),
)
check(
    aten._unsafe_index_put.default,
    torch.zeros(2, 1),
    [None, torch.zeros((), dtype=torch.int64)],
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
check(aten.max.dim, torch.zeros(0), 0)
check(aten.mvlgamma.default, torch.tensor(1.0), 0)
check(aten.special_multigammaln.default, torch.tensor(1.0), 0)
check(aten.randint.default, 2147483649, [], dtype=torch.int32)
check(aten.randint_like.default, torch.zeros(()), 0)
check(aten.reflection_pad2d.default, torch.zeros(1, 1, 1, 1, 1), [0, 0, 0, 0])
check(aten.replication_pad2d.default, torch.zeros(1, 1, 1, 1, 1), [0, 0, 0, 0])
check(aten.replication_pad1d.default, torch.zeros(1, 1, 1, 1), [0, 0])
check(aten.replication_pad3d.default, torch.zeros(1, 1, 1, 1, 1, 1), [0, 0, 0, 0, 0, 0])
check(aten.select.int, torch.zeros(1), -2, 0)
check(aten.slice_scatter.default, torch.zeros(1), torch.zeros(()), 1)
check(aten.argsort.default, torch.zeros(()), 1)
check(aten.softmax.int, torch.zeros(()), 1)
check(aten.sort.stable, torch.zeros(()), stable=False, dim=1)
check(aten._softmax.default, torch.zeros(()), 1, False)
check(aten.argsort.stable, torch.zeros(()), stable=False, dim=1)
check(aten.diagonal_scatter.default, torch.zeros(()), torch.zeros(()), 0, 2, 0)
check(
    aten.index_reduce.default,
    torch.zeros(()),
    1,
    torch.zeros(1, dtype=torch.int64),
    torch.zeros(()),
    "prod",
    include_self=False,
)
check(aten.select_scatter.default, torch.zeros(1), torch.zeros(()), 1, 0)
check(aten.sort.default, torch.zeros(()), 1)
check(aten.select_scatter.default, torch.zeros(()), torch.zeros(()), 0, 0)
check(aten.uniform.default, torch.zeros(()), 0.0, -1.0)
check(
    aten._native_batch_norm_legit.no_stats, torch.zeros(1), None, None, True, 0.1, 1e-05
)
check(
    aten._unsafe_index_put.default,
    torch.zeros(1),
    [torch.zeros((), dtype=torch.int64), None],
    torch.zeros(()),
)
check(
    aten.index_put.default,
    torch.zeros(1),
    [torch.zeros((), dtype=torch.int64), None],
    torch.zeros(()),
)
check(aten.bernoulli.p, torch.zeros(()), 1.5)
check(aten.native_dropout.default, torch.zeros(()), 1.5, None)
check(
    aten.embedding_bag.default,
    torch.zeros(1, 1),
    torch.zeros(1, dtype=torch.int64),
    torch.zeros(1, dtype=torch.int64),
    False,
    3,
)
check(
    aten.embedding_bag.default,
    torch.zeros(1, 1, 1),
    torch.zeros(1, dtype=torch.int64),
    torch.zeros(1, dtype=torch.int64),
)
check(
    aten.embedding_bag.padding_idx,
    torch.zeros(1, 1, 1),
    torch.zeros(1, dtype=torch.int64),
    torch.zeros(1, dtype=torch.int64),
    False,
    0,
    False,
    None,
    False,
    None,
)
check(
    aten.embedding_renorm.default,
    torch.zeros(1, 1, 1),
    torch.zeros((), dtype=torch.int64),
    1.0,
    2.0,
)
check(aten.hann_window.default, 1, dtype=torch.int64)
check(aten.hann_window.periodic, 1, False, dtype=torch.int64)
check(
    aten.index_reduce.default,
    torch.zeros(()),
    0,
    torch.zeros(1, dtype=torch.int64),
    torch.zeros(()),
    "median",
    include_self=False,
)
check(aten.slice_scatter.default, torch.zeros(1), torch.zeros(()), 0, None, None, 0)
