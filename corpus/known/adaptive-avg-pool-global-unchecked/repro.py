"""Adaptive average pooling to size 1 skips its checks, and takes a wrong rank or an
empty plane."""

import torch

x = torch.ones(2, 2, 2, 2, 2)
try:
    torch.nn.functional.adaptive_avg_pool2d(x, (1, 1))
except RuntimeError:
    pass  # As with any other output size.
else:
    raise AssertionError("a 5-D input was accepted")
