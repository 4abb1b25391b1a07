"""_weight_norm_interface fails an internal assert for a dim other than the first
and the last.
"""

import torch

try:
    torch._weight_norm_interface(torch.ones(1), torch.ones(1), -1)
except (RuntimeError, IndexError, ValueError) as error:
    assert "INTERNAL ASSERT" not in str(error), error
