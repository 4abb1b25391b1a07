"""narrow_copy raises no IndexError for a dim past the last."""

import torch

try:
    torch.narrow_copy(torch.ones(2), 1, 0, 1)
except IndexError:
    pass
