"""Complex sigmoid and silu give NaN, and not 0, once exp(-self) overflows."""

import torch

result = torch.sigmoid(torch.tensor([-100 + 1j]))
torch.testing.assert_close(result, torch.tensor([0j]))
