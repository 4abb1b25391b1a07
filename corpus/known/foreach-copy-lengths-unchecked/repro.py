"""The functional _foreach_copy reads past its first list if the second is longer."""

import torch

x = torch.zeros(1)
try:
    torch.ops.aten._foreach_copy([x], [x] * 9)
except (RuntimeError, IndexError, ValueError):
    pass
else:
    raise AssertionError("lists of two lengths were taken")
