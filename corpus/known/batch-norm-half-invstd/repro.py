"""Batch norm rounds 1/sqrt(var + eps) to float16 before it uses it, so a small eps
gives NaN.
"""

import torch

x = torch.zeros(2, 1, dtype=torch.float16)
y = torch.nn.functional.batch_norm(x, None, None, training=True, eps=1e-12)
torch.testing.assert_close(y, x)
