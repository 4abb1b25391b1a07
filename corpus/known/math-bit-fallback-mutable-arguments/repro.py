"""An operator that updates a negated view in place fails inside the fallback,
unless it also returns that argument.
"""

import torch

noise = torch._neg_view(torch.zeros(1))
try:
    torch.ops.aten.rrelu_with_noise(torch.zeros(1), noise, 0.0, 1.0, True)
except (RuntimeError, IndexError, ValueError) as error:
    assert "INTERNAL ASSERT" not in str(error), error
