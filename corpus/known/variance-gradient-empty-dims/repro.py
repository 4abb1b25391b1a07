"""The backward of var and std takes dim=[] for no dims, and the forward for all."""

import torch

x = torch.tensor([1.0, 0.0, 4.0], requires_grad=True)
(listed,) = torch.autograd.grad(x.var(dim=[]), x)
(whole,) = torch.autograd.grad(x.var(), x)
torch.testing.assert_close(listed, whole)
