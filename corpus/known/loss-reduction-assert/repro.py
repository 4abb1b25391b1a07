"""Some losses fail an internal assert for a reduction that does not exist."""

import torch

x = torch.zeros(())
try:
    torch.ops.aten.mse_loss(x, x, -1)
except (RuntimeError, IndexError, ValueError) as error:
    assert "INTERNAL ASSERT" not in str(error), error
