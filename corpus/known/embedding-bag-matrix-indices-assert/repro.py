"""embedding_bag fails an internal assert on 2-D indices with a padding_idx."""

import torch

weight, indices, offsets = torch.ones(1, 1), torch.tensor([[0, 0]]), torch.tensor([0])
try:
    torch.embedding_bag(weight, indices, offsets, False, 0, False, None, False, 0)
except RuntimeError as error:
    assert "INTERNAL ASSERT" not in str(error), error
