"""With no dim, take_along_dim takes a view of tensors that need not be contiguous."""

import torch

indices = torch.zeros(2, 2, dtype=torch.int64).t()
torch.take_along_dim(torch.zeros(1, 1), indices)
