# The backward of linear takes the weight for a matrix, though forward takes a vector
# too.
# Needs only PyTorch, and fails while the bug is there.

import torch
from torch.nested import nested_tensor_from_jagged as jagged

x = jagged(torch.ones(3, 2), torch.tensor([0, 1, 3])).requires_grad_()
torch.nn.functional.linear(x, torch.ones(2)).values().sum().backward()
