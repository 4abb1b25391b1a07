"""adaptive_avg_pool3d sums in float16 or bfloat16, so means stall or overflow."""

import torch

x = torch.ones(1, 16, 8, 8, dtype=torch.bfloat16)
y = torch.nn.functional.adaptive_avg_pool3d(x, (2, 1, 1))
torch.testing.assert_close(y, torch.ones_like(y))  # It is 0.5.
