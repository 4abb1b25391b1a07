"""3-D average and adaptive pooling write their out tensors as if they were contiguous."""

import torch

x = torch.arange(4.0).view(1, 1, 2, 2)
out = torch.zeros(1, 1, 2, 2).mT
torch.ops.aten.avg_pool3d.out(x, [1, 1, 1], out=out)
torch.testing.assert_close(out, x)
