"""With wrap, fill_diagonal_ steps through a tall matrix as if it were contiguous."""

import torch

plain, gapped = torch.zeros(5, 1), torch.zeros(5, 2)[:, :1]
plain.fill_diagonal_(2, wrap=True)
gapped.fill_diagonal_(2, wrap=True)
assert torch.equal(gapped, plain), gapped
