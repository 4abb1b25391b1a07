"""max and min with out= accept an empty input, which they refuse without it."""

import torch

try:
    result = torch.ops.aten.max.unary_out(torch.empty(0), out=torch.empty(()))
except RuntimeError:
    result = None
assert result is None, result
