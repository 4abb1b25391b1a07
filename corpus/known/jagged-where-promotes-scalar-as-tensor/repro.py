# where expands a 0-d operand first, so its dtype counts in full: a float64 scalar makes
# a float32 tensor float64.
# Needs only PyTorch, and fails while the bug is there.

import torch
from torch.nested import nested_tensor_from_jagged as jagged

x = jagged(torch.tensor([1.0, -2.0]), torch.tensor([0, 2]))
zero = torch.tensor(0.0, dtype=torch.float64)
want = torch.where(x.values() > 0, x.values(), zero).dtype
got = torch.where(x > 0, x, zero).dtype
assert got == want, (got, want)
