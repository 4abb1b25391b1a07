"""Fractional max pooling writes its out tensors as if they were contiguous."""

import torch

pool = torch.ops.aten.fractional_max_pool2d
args = torch.arange(9.0).view(1, 1, 3, 3), [2, 2], [2, 2], torch.zeros(1, 1, 2)
out = torch.zeros(1, 1, 2, 2).mT
pool.output(*args, output=out, indices=torch.zeros(1, 1, 2, 2, dtype=torch.int64))
assert torch.equal(out, pool(*args)[0]), out
