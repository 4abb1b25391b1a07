"""With alpha=0, a large bfloat16 baddbmm does not apply beta."""

import torch

a = torch.ones(2, 32, 32, dtype=torch.bfloat16)
torch.testing.assert_close(torch.baddbmm(a, a, a, beta=0.5, alpha=0), a / 2)
