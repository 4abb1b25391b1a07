"""scatter_reduce halves a gradient when the excluded self ties with it."""

import torch

src = torch.ones(1, requires_grad=True)
index = torch.tensor([0])
torch.ones(1).scatter_reduce(0, index, src, "amax", include_self=False).backward()
assert src.grad.item() == 1, src.grad
