# reshape_as looks only at the regular sizes of other, and keeps its own lengths where
# those of other differ.
# Needs only PyTorch, and fails while the bug is there.

import torch
from torch.nested import nested_tensor

x = nested_tensor([torch.ones(1), torch.ones(1)])
other = nested_tensor([torch.ones(1), torch.ones(2)])
try:
    got = x.reshape_as(other)
except (RuntimeError, IndexError, ValueError):
    pass
else:
    raise AssertionError(f"an invalid call returned {got}")
