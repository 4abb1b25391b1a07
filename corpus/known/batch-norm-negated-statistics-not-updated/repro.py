"""Batch norm updates a copy of running statistics that are negated views, since its
schema does not mark them as written.
"""

import torch

mean, variance = torch.zeros(1), torch._neg_view(-torch.ones(1))
torch.native_batch_norm(torch.zeros(2, 1), None, None, mean, variance, True, 0.5, 0.1)
assert variance.item() == 0.5, variance
