"""scatter_add shifts a row if an expanded index is narrower than self."""

import torch

index = torch.tensor([[1]]).expand(1, 16)
x, src = torch.zeros(2, 17), torch.arange(16.0).view(1, 16)
expected = x.scatter_add(0, index.contiguous(), src)
torch.testing.assert_close(x.scatter_add(0, index, src), expected)
