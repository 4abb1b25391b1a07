"""With border or reflection padding, the backward of grid_sample writes out of
bounds for a grid that is not finite.
"""

import torch
import torch.nn.functional as F

x = torch.zeros(2, 1, 1, 1, requires_grad=True)
grid = torch.tensor([0, 0, 0, torch.nan]).view(2, 1, 1, 2)
F.grid_sample(x, grid, padding_mode="border", align_corners=False).sum().backward()
assert x.grad.flatten().tolist() == [1, 1], x.grad
