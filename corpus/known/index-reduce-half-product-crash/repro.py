"""index_reduce crashes on a float16 product of one-element slices."""

import torch

x = torch.ones(3, 1, dtype=torch.float16)
source = torch.full((2, 1), 2, dtype=torch.float16)
result = x.index_reduce(0, torch.tensor([0, 1]), source, "prod")
assert result.tolist() == [[2], [2], [1]]
