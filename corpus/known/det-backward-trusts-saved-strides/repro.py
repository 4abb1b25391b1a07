"""The backward of det and slogdet tells from the strides of the saved matrix
whether it was factored transposed, so a hook that changes them transposes the
gradient.
"""

import torch


def with_gaps(x):
    """The same values with other strides, which a hook may return."""
    if x.dim() == 0:
        return x
    filler = torch.full((*x.shape, 2), 99999, dtype=torch.float64).to(x.dtype)
    return filler[..., 0].copy_(x.detach())


hooks = torch.autograd.graph.saved_tensors_hooks(lambda x: x, with_gaps)
a = torch.tensor([[0.0, 1.0], [-1.0, 0.0]], requires_grad=True)
with hooks:
    determinant = torch.linalg.det(a)
determinant.backward()
assert torch.equal(a.grad, a.detach()), a.grad
