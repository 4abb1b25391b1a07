"""The backward of fractional max pooling takes its saved indices to be contiguous."""

import torch


def with_gaps(x):
    """The same values with other strides, which a hook may return."""
    if x.dim() == 0:
        return x
    filler = torch.full((*x.shape, 2), 99999, dtype=torch.float64).to(x.dtype)
    return filler[..., 0].copy_(x.detach())


hooks = torch.autograd.graph.saved_tensors_hooks(lambda x: x, with_gaps)
x = torch.zeros(1, 1, 3, 3, requires_grad=True)
with hooks:
    y, _ = torch.ops.aten.fractional_max_pool2d(x, [2, 2], [2, 2], torch.zeros(1, 1, 2))
y.sum().backward()
