"""embedding_bag reads its indices at a negative offset while it words the error for
it.
"""

import torch

indices = torch.zeros(1, dtype=torch.int32)
offsets = torch.tensor([0, -(2**31)], dtype=torch.int32)
try:
    torch.embedding_bag(torch.zeros(1, 1), indices, offsets)
except (RuntimeError, IndexError, ValueError):
    pass
else:
    raise AssertionError("a negative offset was taken")
