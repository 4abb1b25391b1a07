# expand does not look at sizes past the rank of its input, and returns a tensor of that
# rank.
# Needs only PyTorch, and fails while the bug is there.

import torch
from torch.nested import nested_tensor_from_jagged as jagged

x = jagged(torch.ones(3), torch.tensor([0, 1, 3]))
try:
    got = x.expand(*x.shape, 5)
except (RuntimeError, IndexError, ValueError):
    pass
else:
    raise AssertionError(f"an invalid call returned {got}")
