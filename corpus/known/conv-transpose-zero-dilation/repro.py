"""Transposed convolution does not check for a dilation of 0 when it runs on oneDNN."""

import torch

x = torch.ones(2, 1, 1, 1)  # A batch of one is refused.
try:
    torch.conv_transpose2d(x, torch.ones(1, 1, 1, 1), dilation=(1, 0))
except RuntimeError:
    pass
else:
    raise AssertionError("a dilation of 0 was accepted")
