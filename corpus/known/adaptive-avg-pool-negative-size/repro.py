"""Adaptive average pooling returns a tensor with a negative size if another size is 0."""

import torch

y = torch.ops.aten._adaptive_avg_pool3d(torch.ones(1, 1, 1, 1), [1, 0, -1])
assert min(y.shape) >= 0, y.shape
