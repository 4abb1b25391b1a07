"""eigvals does not check that its input is finite, as eig does. LAPACK then rejects
it, which fails an internal assert, or never returns.
"""

import torch

a = torch.tensor([[-2.4, torch.nan], [2.3, 2.3]])
try:
    torch.linalg.eigvals(a)
except (RuntimeError, IndexError, ValueError) as error:
    assert "INTERNAL ASSERT" not in str(error), error
