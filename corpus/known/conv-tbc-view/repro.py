"""conv_tbc takes a view of an input that need not be contiguous."""

import torch

x = torch.zeros(2, 2, 1).transpose(0, 1)
torch.conv_tbc(x, torch.zeros(1, 1, 1), torch.zeros(1), 1)
