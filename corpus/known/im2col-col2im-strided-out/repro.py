"""im2col and col2im write their out tensor as if it were contiguous."""

import torch

x = torch.arange(4.0).view(1, 1, 2, 2)
window = ([2, 1], [1, 1], [0, 1], [1, 1])
expected = torch.ops.aten.im2col(x, *window)
out = torch.zeros(1, 4, 2).mT
torch.ops.aten.im2col.out(x, *window, out=out)
torch.testing.assert_close(out, expected)
