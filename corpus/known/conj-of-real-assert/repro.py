"""_conj fails an internal assert for a real tensor."""

import torch

try:
    torch._conj(torch.zeros(()))
except (RuntimeError, IndexError, ValueError) as error:
    assert "INTERNAL ASSERT" not in str(error), error
