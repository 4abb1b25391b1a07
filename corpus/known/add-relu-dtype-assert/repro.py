"""_add_relu fails an internal assert for the dtypes that it has no kernel for."""

import torch

x = torch.zeros(1, dtype=torch.float16)
try:
    torch._add_relu(x, x)
except (RuntimeError, IndexError, ValueError) as error:
    assert "INTERNAL ASSERT" not in str(error), error
