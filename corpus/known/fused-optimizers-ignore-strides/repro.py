"""The fused optimizers on the CPU take all their tensors to be contiguous and
alike, and so update the wrong elements.
"""

import torch

weight = torch.zeros(2, 2).t().requires_grad_()
weight.grad = torch.tensor([[0.0, 1.0], [0.0, 0.0]])
torch.optim.SGD([weight], lr=1, fused=True).step()
assert torch.equal(weight, -weight.grad), weight
