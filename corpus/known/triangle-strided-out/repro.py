"""tril mishandles an out whose batch dims are permuted."""

import torch

x = torch.arange(24.0).view(2, 3, 2, 2)
out = torch.zeros(3, 2, 2, 2).transpose(0, 1)
torch.tril(x, out=out)
torch.testing.assert_close(out, x.tril())
