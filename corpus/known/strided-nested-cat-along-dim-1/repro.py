# cat along dim 1 joins the whole buffers, and gives each component the length of all.
# Needs only PyTorch, and fails while the bug is there.

import torch
from torch.nested import nested_tensor

x = nested_tensor([torch.tensor([1.0]), torch.tensor([2.0])])
got = [part.tolist() for part in torch.cat([x, x], dim=1).unbind()]
assert got == [[1, 1], [2, 2]], got
