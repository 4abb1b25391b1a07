# cat infers a size in a view, which fails for a piece with no element. The backward of
# split_with_sizes calls it.
# Needs only PyTorch, and fails while the bug is there.

import torch
from torch.nested import nested_tensor

x = nested_tensor([torch.ones(1, 0)])
torch.cat([x, x], dim=2)
