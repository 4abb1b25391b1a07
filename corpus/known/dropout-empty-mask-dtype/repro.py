"""For an empty input, native_dropout's mask has the input's dtype and not bool."""

import torch

_, mask = torch.native_dropout(torch.empty(0), 0.5, True)
assert mask.dtype == torch.bool, mask.dtype
