"""_embedding_bag_forward_only reads its indices and offsets as if they were
contiguous.
"""

import torch

weight = torch.tensor([[1.0], [10.0]])
indices, offsets = torch.tensor([0, 1, 0, 1])[::2], torch.tensor([0])
total = torch._embedding_bag_forward_only(weight, indices, offsets)[0]
assert total.item() == 2, total
