"""The backward of layer norm takes its saved mean and deviation to be contiguous."""

import torch
import torch.nn.functional as F


def with_gaps(x):
    """The same values with other strides, which a hook may return."""
    if x.dim() == 0:
        return x
    filler = torch.full((*x.shape, 2), 99999, dtype=torch.float64).to(x.dtype)
    return filler[..., 0].copy_(x.detach())


hooks = torch.autograd.graph.saved_tensors_hooks(lambda x: x, with_gaps)
x = torch.tensor([[0.0, 1.0], [2.0, 4.0]], requires_grad=True)
with hooks:
    y = F.layer_norm(x, [2])
y[:, 0].sum().backward()
assert x.grad.abs().max() < 0.01, x.grad
