"""The multi-class margin losses leave the sum or mean of an empty batch unwritten."""

import torch

x, target, out = torch.zeros(0, 1), torch.zeros(0, dtype=torch.int64), torch.ones(())
torch.ops.aten.multi_margin_loss.out(x, target, 1, 1.0, None, 2, out=out)
assert out.item() == 0, out
