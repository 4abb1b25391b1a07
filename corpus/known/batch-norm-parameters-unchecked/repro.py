"""The native batch norms check neither the sizes nor all the dtypes of their
parameters, and assert or go out of bounds.
"""

import torch

x = torch.ones(2, 3).t()
weight = torch.ones(1, 2)
try:
    torch.ops.aten._native_batch_norm_legit(x, weight, None, True, 0.1, 1e-5)
except RuntimeError as error:
    assert "INTERNAL ASSERT" not in str(error), error
