"""_weight_int8pack_mm of bfloat16 reads whole vectors past the end of each row."""

import torch

x = torch.ones(2, 16, dtype=torch.bfloat16).flatten()[:2].view(2, 1)
weights = torch.ones(16, dtype=torch.int8)[:1].view(1, 1)
y = torch._weight_int8pack_mm(x, weights, torch.ones(1, dtype=torch.bfloat16))
torch.testing.assert_close(y, x)
