"""The backward of flash attention on the CPU takes the last dim of its saved
tensors to be contiguous.
"""

import torch
import torch.nn.functional as F


def with_gaps(x):
    """The same values with other strides, which a hook may return."""
    if x.dim() == 0:
        return x
    filler = torch.full((*x.shape, 2), 99999, dtype=torch.float64).to(x.dtype)
    return filler[..., 0].copy_(x.detach())


hooks = torch.autograd.graph.saved_tensors_hooks(lambda x: x, with_gaps)
query = torch.zeros(1, 1, 1, 2, requires_grad=True)
key, value = torch.ones(1, 1, 1, 2), torch.zeros(1, 1, 1, 2)
with hooks:
    result = F.scaled_dot_product_attention(query, key, value)
result.sum().backward()
assert not query.grad.any(), query.grad
