# stack along a dim before the ragged one does not move the ragged dim on, so the
# offsets then cut another dim.
# Needs only PyTorch, and fails while the bug is there.

import torch
from torch.nested import nested_tensor_from_jagged as jagged

x = jagged(torch.ones(3, 4), torch.tensor([0, 1, 3])).transpose(1, 2)
got = torch.stack([x, x], dim=1)
assert isinstance(got.shape[3], torch.SymInt), got.shape
