"""Sorting 32,768 or more integers writes its indices as if out were contiguous."""

import torch

size = 32768
memory = torch.full((2 * size,), -1)
torch.argsort(torch.arange(size).flip(0), stable=True, out=memory[::2])
assert (memory[1::2] == -1).all(), "wrote in the gaps"
