"""With driver gelsd or gelss, lstsq fails an internal assert if there is no right-
hand side.
"""

import torch

try:
    torch.linalg.lstsq(torch.ones(1, 1), torch.ones(1, 0), driver="gelsd")
except (RuntimeError, IndexError, ValueError) as error:
    assert "INTERNAL ASSERT" not in str(error), error
