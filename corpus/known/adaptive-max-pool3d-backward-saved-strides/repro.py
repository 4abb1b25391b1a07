"""The backward of adaptive_max_pool3d takes its saved indices to be contiguous, and
writes where others point.
"""

import torch
import torch.nn.functional as F


def with_gaps(x):
    """The same values with other strides, which a hook may return."""
    if x.dim() == 0:
        return x
    filler = torch.full((*x.shape, 2), 0, dtype=torch.float64).to(x.dtype)
    return filler[..., 0].copy_(x.detach())


hooks = torch.autograd.graph.saved_tensors_hooks(lambda x: x, with_gaps)
x = torch.tensor([[[[1.0, 2.0]]]], requires_grad=True)
with hooks:
    y = F.adaptive_max_pool3d(x, [1, 1, 2])
y.sum().backward()
assert x.grad.flatten().tolist() == [1, 1], x.grad
