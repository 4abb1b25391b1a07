"""narrow_copy loses the gradient of a part counted from the end."""

import torch

x = torch.ones(3, requires_grad=True)
torch.narrow_copy(x, 0, -1, 1).sum().backward()
assert x.grad.tolist() == [0, 0, 1], x.grad
