# If the first component is empty, its dim is taken to be regular and of size 0.
# Operators that ask for sizes then fail.
# Needs only PyTorch, and fails while the bug is there.

import torch
from torch.nested import nested_tensor

x = nested_tensor([torch.ones(0), torch.ones(1)])
x.reshape_as(x)
