"""_masked_softmax divides by zero, or follows a null pointer, if its dim is empty."""

import torch

x = torch.zeros(2, 0)
torch._masked_softmax(x, x > 0, 1, 2)
