# The decomposition lacks a check that the eager kernel makes, and returns a result.

import unittest

import torch
from torch._decomp import decomposition_table

aten = torch.ops.aten


def run(op, *args, **kwargs):
    return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    refusals = RuntimeError, IndexError, ValueError, TypeError, AssertionError
    try:
        op(*args, **kwargs)
    except refusals as refusal:
        with unittest.TestCase().assertRaises(refusals, msg=f"{op}: {refusal}"):
            run(op, *args, **kwargs)


check(
    aten._native_batch_norm_legit.no_stats, torch.zeros(1), None, None, True, 0.1, 1e-05
)
check(aten._upsample_nearest_exact1d.default, torch.zeros(1, 1, 1), [0], 1.0)
check(
    aten._upsample_nearest_exact2d.default, torch.zeros(1, 1, 1, 1), [1, 0], None, 1.0
)
check(
    aten._upsample_nearest_exact3d.default,
    torch.zeros(1, 1, 1, 1, 1),
    [1, 1, 0],
    None,
    None,
    1.0,
)
check(
    aten.upsample_bicubic2d.default, torch.zeros(1, 1, 1, 1), [1, 0], False, None, 1.0
)
check(aten.upsample_bilinear2d.default, torch.zeros(1, 1, 1, 1), [1, 0], True)
check(aten.upsample_linear1d.default, torch.zeros(1, 1, 1), [0], False, 1.0)
check(aten.upsample_nearest1d.default, torch.zeros(1, 1, 1), [0], 1.0)
check(
    aten.upsample_nearest3d.default,
    torch.zeros(1, 1, 1, 1, 1),
    [1, 1, 0],
    None,
    None,
    1.0,
)
check(aten.upsample_trilinear3d.default, torch.zeros(1, 1, 1, 1, 1), [1, 1, 0], True)
check(aten.upsample_trilinear3d.vec, torch.zeros(1, 1, 1, 1, 1), [1, 1, 0], True, None)
check(aten.upsample_bicubic2d.vec, torch.zeros(1, 1, 1, 1), [1, 0], True, None)
check(aten.upsample_bilinear2d.vec, torch.zeros(1, 1, 1, 1), [1, 0], True, None)
check(aten.upsample_nearest2d.default, torch.zeros(1, 1, 1, 1), [1, 0], None, 1.0)
check(aten._upsample_nearest_exact1d.default, torch.zeros(1, 1, 1, 1), [1])
check(aten._upsample_nearest_exact3d.default, torch.zeros(1, 1, 1, 1, 1, 1), [1, 1, 1])
check(aten.upsample_nearest1d.default, torch.zeros(1, 1, 1, 1), [1])
check(aten.upsample_nearest2d.default, torch.zeros(1, 1, 1, 1, 1), [1, 1])
check(aten.upsample_nearest3d.default, torch.zeros(1, 1, 1, 1, 1, 1), [1, 1, 1])
check(aten._upsample_nearest_exact2d.default, torch.zeros(1, 1, 1, 1, 1), [1, 1])
check(
    aten.addcdiv.default,
    torch.zeros((), dtype=torch.int64),
    torch.zeros((), dtype=torch.int64),
    torch.zeros((), dtype=torch.int64),
)
check(aten.addmv.default, torch.zeros(2), torch.zeros(1, 1), torch.zeros(1))
check(aten.addmm.default, torch.zeros(2), torch.zeros(1, 1), torch.zeros(1, 1))
check(aten.baddbmm.default, torch.zeros(2), torch.zeros(1, 1, 1), torch.zeros(1, 1, 1))
check(aten.im2col.default, torch.zeros(1, 1, 3), [1, 1], [1, 1], [0, -1], [1, 1])
check(aten.max_pool2d_with_indices.default, torch.zeros(1, 1, 1), [1, 1, 1], [1, 1])
check(
    aten.max_pool3d_with_indices.default,
    torch.zeros(1, 1, 1, 1),
    [1, 1, 1, 1],
    [1, 1, 1],
)
check(
    aten.max_pool2d_with_indices.default,
    torch.zeros(1, 1, 1),
    [1, 1],
    [1, 1],
    [0, 0],
    [1, 0],
)
check(
    aten.max_pool3d_with_indices.default,
    torch.zeros(1, 1, 1, 1),
    [1, 1, 1],
    [1, 1, 1],
    [0, 0, 0],
    [1, 1, 0],
)
check(aten.mvlgamma.default, torch.tensor(1.0), 0)
check(aten.normal.Tensor_Tensor, torch.zeros(()), torch.tensor(-1.0))
check(aten.normal.float_Tensor, 0.0, torch.tensor(-1.0))
check(aten.reflection_pad1d.default, torch.zeros(1, 1, 1), [0, 0, 0, 0])
check(aten.reflection_pad2d.default, torch.zeros(1, 1, 1, 1), [0, 0, 0, 0, 0, 0])
check(
    aten.reflection_pad3d.default, torch.zeros(1, 1, 1, 1, 1), [0, 0, 0, 0, 0, 0, 0, 0]
)
check(aten.replication_pad1d.default, torch.zeros(1, 1, 1), [0, 0, 0, 0])
check(aten.replication_pad2d.default, torch.zeros(1, 1, 1, 1), [0, 0, 0, 0, 0, 0])
check(
    aten.replication_pad3d.default, torch.zeros(1, 1, 1, 1, 1), [0, 0, 0, 0, 0, 0, 0, 0]
)
check(aten.reflection_pad1d.default, torch.zeros(1, 1), [1, 0])
check(aten.reflection_pad2d.default, torch.zeros(1, 1, 1), [1, 0, 0, 0])
check(aten.reflection_pad3d.default, torch.zeros(1, 1, 1, 1), [1, 0, 0, 0, 0, 0])
check(aten.select_scatter.default, torch.zeros(1), torch.zeros(()), 0, 1)
check(aten.squeeze.dims, torch.zeros(1), [0, 0])
check(aten.linalg_vector_norm.default, torch.zeros(1), 2.0, [0, 0])
check(aten.upsample_bicubic2d.default, torch.zeros(1, 1, 1, 1), [1, 1, 1], False)
check(aten.upsample_bicubic2d.vec, torch.zeros(1, 1, 1, 1), [1, 1, 1], False, None)
check(aten.upsample_bilinear2d.default, torch.zeros(1, 1, 1), [1, 1, 1], False)
check(aten.upsample_trilinear3d.default, torch.zeros(1, 1, 1), [1, 1, 1, 1], False)
check(aten.upsample_linear1d.default, torch.zeros(1, 1, 1), [1, 1], False)
check(
    aten._scaled_dot_product_flash_attention_for_cpu.default,
    torch.zeros(1, 1, 1, 1),
    torch.zeros(1, 1, 1, 1),
    torch.zeros(1, 1, 1, 1),
    attn_mask=torch.zeros((), dtype=torch.int64),
)
check(aten.bernoulli.default, torch.tensor(2.0))
check(aten.native_dropout.default, torch.zeros(()), 1.5, None)
check(aten.hann_window.periodic, 1, False, dtype=torch.int64)
check(aten.slice_scatter.default, torch.zeros(1), torch.zeros(()), 0, None, None, -1)
check(aten.pixel_shuffle.default, torch.zeros(0, 1, 1, 1), 2)
check(aten.roll.default, torch.zeros(0), [1, 1], [0])
