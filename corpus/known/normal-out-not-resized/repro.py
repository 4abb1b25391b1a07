"""normal(tensor, float, out=) broadcasts out with mean instead of resizing it."""

import torch

out = torch.empty(0)
torch.normal(torch.zeros(2), 1.0, out=out)
assert out.shape == (2,)
