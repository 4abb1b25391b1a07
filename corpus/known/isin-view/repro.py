"""isin takes a view of test elements that need not be contiguous."""

import torch

torch.isin(torch.zeros(1), torch.zeros(2, 2).t())
