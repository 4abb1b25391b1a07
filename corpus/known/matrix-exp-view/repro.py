"""matrix_exp takes a view of a batch that need not be contiguous."""

import torch

torch.linalg.matrix_exp(torch.zeros(2, 2, 2, 2).permute(3, 2, 1, 0))
