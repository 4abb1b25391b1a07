"""embedding_bag crashes on an index that lies in no bag."""

import torch

weight, indices = torch.ones(1, 1), torch.tensor([0])
try:
    torch.embedding_bag(weight, indices, torch.tensor([0]), False, 2, False, None, True)
except RuntimeError:
    pass
