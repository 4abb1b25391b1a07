"""_native_batch_norm_legit asserts or refuses if its running statistics are negated
views.
"""

import torch

x = torch.ones(2, 1)
mean, var = torch._neg_view(torch.zeros(1)), torch.ones(1)
torch.ops.aten._native_batch_norm_legit(x, None, None, mean, var, False, 0.1, 1e-5)
