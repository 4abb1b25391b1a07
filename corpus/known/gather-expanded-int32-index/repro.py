"""gather misreads an expanded int32 index."""

import torch

x = torch.arange(6.0).view(3, 2)
index = torch.tensor([[2], [0], [1]], dtype=torch.int32).expand(3, 2)
torch.testing.assert_close(x.gather(0, index), x.gather(0, index.contiguous()))
