"""_int_mm passes on a leading dimension that is too small, and then leaves its
result unwritten.
"""

import torch

a = torch.ones(1, 1, dtype=torch.int8)
b = torch.ones(2, 1, dtype=torch.int8).t()
out = torch.full((1, 2), 7, dtype=torch.int32)
torch._int_mm(a, b, out=out)
assert out.tolist() == [[1, 1]], out
