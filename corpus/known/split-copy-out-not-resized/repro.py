"""split_copy does not resize empty out tensors."""

import torch

out = [torch.empty(0), torch.empty(0)]
torch.split_copy(torch.arange(2.0), 1, out=out)
assert [piece.tolist() for piece in out] == [[0], [1]], out
