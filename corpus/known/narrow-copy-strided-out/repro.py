"""narrow_copy ignores the strides of out."""

import torch

x = torch.arange(4.0).view(2, 2)
out = torch.empty(2, 2).t()
torch.narrow_copy(x, 1, 0, 2, out=out)
torch.testing.assert_close(out, x)
