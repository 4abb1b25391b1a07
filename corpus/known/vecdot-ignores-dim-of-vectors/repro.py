"""linalg.vecdot accepts any dim for vectors."""

import torch

try:
    torch.linalg.vecdot(torch.ones(2), torch.ones(2), dim=5)
except IndexError:
    pass
else:
    raise AssertionError("dim 5 of a vector was accepted")
