"""_weight_int8pack_mm ignores the stride of its scales."""

import torch

scales = torch.tensor([1.0, 9.0, 2.0])[::2]
weights = torch.ones(2, 16, dtype=torch.int8)
y = torch._weight_int8pack_mm(torch.ones(1, 16), weights, scales)
torch.testing.assert_close(y[0], 16 * scales)
