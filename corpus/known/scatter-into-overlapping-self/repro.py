"""select_scatter changes elements outside the selected part of an unfolded tensor."""

import torch

x = torch.zeros(3).unfold(0, 2, 1)
src = torch.tensor([1.0, 2.0])
expected = x.contiguous().select_scatter(src, 1, 0)
torch.testing.assert_close(x.select_scatter(src, 1, 0), expected)
