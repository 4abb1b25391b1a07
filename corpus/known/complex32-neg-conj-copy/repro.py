"""A complex32 view that is both negative and conjugate cannot be copied, though either
alone can."""

import torch

x = torch._neg_view(torch.ones(1, 1, 1, dtype=torch.complex32)).conj()
torch.conv1d(torch.ones(1, 1, dtype=torch.complex32), x)
