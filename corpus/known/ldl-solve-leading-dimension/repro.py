"""ldl_solve passes LAPACK the stride of a dim of size 1 as the leading dimension,
and fails an internal assert.
"""

import torch

factor, pivots = torch.ones(()).expand(1, 1), torch.ones(1, dtype=torch.int32)
try:
    torch.linalg.ldl_solve(factor, pivots, torch.ones(1, 1))
except (RuntimeError, IndexError, ValueError) as error:
    assert "INTERNAL ASSERT" not in str(error), error
