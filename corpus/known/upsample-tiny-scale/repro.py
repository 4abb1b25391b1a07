"""A tiny scale overflows the source index of upsampling, which then reads far outside
the input."""

import torch

x = torch.zeros(1, 1, 1, 1, dtype=torch.uint8)
torch.ops.aten.upsample_nearest2d(x, [1, 5], None, 1e-30)
