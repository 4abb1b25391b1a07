"""_softmax and _log_softmax write a non-contiguous out as if it were contiguous."""

import torch

x = torch.tensor([[0.0, 1.0], [2.0, 5.0]])
out = torch.empty(2, 2).t()
torch.ops.aten._softmax.out(x, 1, False, out=out)
torch.testing.assert_close(out, x.softmax(1))
