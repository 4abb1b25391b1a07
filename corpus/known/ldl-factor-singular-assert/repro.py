"""ldl_factor reports a singular matrix by an internal assert."""

import torch

try:
    torch.linalg.ldl_factor(torch.zeros(1, 1))
except (RuntimeError, IndexError, ValueError) as error:
    assert "INTERNAL ASSERT" not in str(error), error
