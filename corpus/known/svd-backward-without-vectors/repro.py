"""The backward of _linalg_svd fails an internal assert if the vectors were not
computed.
"""

import torch

a = torch.ones(1, 1, requires_grad=True)
try:
    torch.ops.aten._linalg_svd(a, False, False)[1].sum().backward()
except (RuntimeError, IndexError, ValueError) as error:
    assert "INTERNAL ASSERT" not in str(error), error
