"""Some nearest kernels ignore the scale when the size stays or doubles, so gradients
and layouts disagree."""

import torch

x = torch.tensor([[[1.0, 2.0]]], requires_grad=True)
y = torch.nn.functional.interpolate(x, scale_factor=1.1, mode="nearest")
y.sum().backward()
copies = (y[..., None] == x[..., None, :]).sum(-2).float()
torch.testing.assert_close(x.grad, copies)
