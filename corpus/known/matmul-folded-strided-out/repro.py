"""When matmul folds a batch into one matrix, it refuses an out that it cannot flatten."""

import torch

x = torch.ones(2, 2, 1)
out = torch.empty(2, 2).t()
torch.matmul(x, torch.ones(1), out=out)
torch.testing.assert_close(out, torch.ones(2, 2))
