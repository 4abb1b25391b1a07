"""_compute_linear_combination reads its coefficients as if they had the dtype and
the bytes of its input, and adds to whatever its out tensor holds.
"""

import torch

x, coefficients = torch.ones(1), torch.ones(1, 1)
out = torch.full((1,), 5.0)
torch._compute_linear_combination(x, coefficients, out=out)
mixed = torch._compute_linear_combination(x, coefficients.double())
assert (out.item(), mixed.item()) == (1, 1), (out, mixed)
