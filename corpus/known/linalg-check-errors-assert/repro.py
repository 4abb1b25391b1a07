"""_linalg_check_errors fails an internal assert for a tensor that is not contiguous
int32, or for a code that it does not know.
"""

import torch

try:
    torch.ops.aten._linalg_check_errors(torch.zeros(()), "inv", is_matrix=True)
except (RuntimeError, IndexError, ValueError) as error:
    assert "INTERNAL ASSERT" not in str(error), error
