"""The backward of the native batch norms divides by zero on an empty input."""

import torch

x = torch.ones(0, 1)
bias = torch.zeros(1, requires_grad=True)
mean, var = torch.zeros(1), torch.ones(1)
y, _, _ = torch.native_batch_norm(x, None, bias, mean, var, False, 0.1, 1e-5)
y.sum().backward()
