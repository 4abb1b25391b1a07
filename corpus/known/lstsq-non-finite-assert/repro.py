"""lstsq fails an internal assert for a NaN or an infinity."""

import torch

try:
    torch.linalg.lstsq(torch.ones(1, 1), torch.tensor([torch.nan]), driver="gels")
except (RuntimeError, IndexError, ValueError) as error:
    assert "INTERNAL ASSERT" not in str(error), error
