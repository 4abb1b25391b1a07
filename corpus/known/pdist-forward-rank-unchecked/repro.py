"""_pdist_forward takes tensors of any rank, and then reads the wrong elements or
crashes.
"""

import torch

try:
    torch.ops.aten._pdist_forward(torch.zeros(2, 1, 0), 2.0)
except (RuntimeError, IndexError, ValueError):
    pass
else:
    raise AssertionError("three dims were taken")
