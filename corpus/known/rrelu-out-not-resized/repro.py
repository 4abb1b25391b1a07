"""In training, rrelu_with_noise writes its out tensor without resizing it."""

import torch

x, out = torch.zeros(()), torch.zeros(2)
torch.ops.aten.rrelu_with_noise.out(x, x.clone(), 0.0, 1.0, True, out=out)
assert out.shape == (), out.shape
