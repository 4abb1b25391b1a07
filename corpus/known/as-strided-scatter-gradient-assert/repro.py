"""as_strided_scatter fails an internal assert for an input that needs a gradient
and is not contiguous.
"""

import torch

x = torch.zeros(2, 2).t().requires_grad_()
try:
    torch.as_strided_scatter(x, torch.zeros(1), [1], [1])
except (RuntimeError, IndexError, ValueError) as error:
    assert "INTERNAL ASSERT" not in str(error), error
