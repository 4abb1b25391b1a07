"""Fractional max pooling does not check that its random samples lie between 0 and
1, and fails an internal assert or reads out of bounds.
"""

import torch

x, samples = torch.zeros(1, 5, 2, 2), torch.tensor([[[-450.0, 0, 0]]])
x, samples = x.bfloat16(), samples.bfloat16()
try:
    torch.ops.aten.fractional_max_pool3d(x, [2, 1, 1], [3, 1, 1], samples)
except (RuntimeError, IndexError, ValueError) as error:
    assert "INTERNAL ASSERT" not in str(error), error
