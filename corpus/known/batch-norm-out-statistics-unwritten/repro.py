"""On non-contiguous input, the native batch norms leave their out= mean unwritten."""

import torch

x = torch.ones(2, 2).t()
out, mean, invstd = torch.zeros(2, 2), torch.zeros(2), torch.zeros(2)
torch.native_batch_norm(
    x, None, None, None, None, True, 0.1, 1e-5, out=(out, mean, invstd)
)
torch.testing.assert_close(mean, torch.ones(2))
