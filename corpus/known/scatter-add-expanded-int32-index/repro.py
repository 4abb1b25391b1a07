"""scatter_add refuses an int32 index once it is expanded."""

import torch

index = torch.tensor([[1], [0]], dtype=torch.int32).expand(2, 16)
x, src = torch.zeros(2, 16), torch.ones(2, 16)
expected = x.scatter_add(0, index.contiguous(), src)
torch.testing.assert_close(x.scatter_add(0, index, src), expected)
