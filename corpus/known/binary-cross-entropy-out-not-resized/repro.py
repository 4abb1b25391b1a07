"""binary_cross_entropy does not resize its out tensor, but broadcasts into it, or
writes a squeezed view of it.
"""

import torch

x, out = torch.full((1, 2), 0.5), torch.zeros(2, 1, 2)
torch.ops.aten.binary_cross_entropy.out(x, x, None, 0, out=out)
assert out.shape == x.shape, out.shape
