"""range divides by zero for an integer dtype and a step below 1."""

import torch

try:
    torch.range(1, 9, 0.5, dtype=torch.int64)
except RuntimeError:
    pass
