"""Factories resize an out tensor to a negative size if it has no elements."""

import torch

out = torch.empty(())
try:
    torch.ops.aten.rand.out([0, -1], out=out)
except RuntimeError:
    pass
assert all(size >= 0 for size in out.shape), out.shape
