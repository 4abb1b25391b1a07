# The reference lacks a check that the eager kernel makes, and returns a result.

import unittest

import torch
from torch._decomp import decomposition_table
from torch._prims.context import TorchRefsMode

aten = torch.ops.aten


def run(op, *args, **kwargs):
    with TorchRefsMode():
        return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    refusals = RuntimeError, IndexError, ValueError, TypeError, AssertionError
    try:
        op(*args, **kwargs)
    except refusals as refusal:
        with unittest.TestCase().assertRaises(refusals, msg=f"{op}: {refusal}"):
            run(op, *args, **kwargs)


check(
    aten.addcdiv.default,
    torch.zeros((), dtype=torch.int64),
    torch.zeros((), dtype=torch.int64),
    torch.zeros((), dtype=torch.int64),
)
check(aten.mvlgamma.default, torch.tensor(1.0), 0)
check(aten.normal.Tensor_Tensor, torch.zeros(()), torch.tensor(-1.0))
check(aten.normal.float_Tensor, 0.0, torch.tensor(-1.0))
check(aten.select_scatter.default, torch.zeros(1), torch.zeros(()), 0, 1)
check(aten.squeeze.dims, torch.zeros(1), [0, 0])
check(aten.pixel_shuffle.default, torch.zeros(1, 0, 1), 2)
