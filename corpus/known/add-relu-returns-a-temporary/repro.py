"""If its out tensor has another dtype than the sum, _add_relu returns a temporary
in place of it.
"""

import torch

x, out = torch.ones(1, dtype=torch.float64), torch.zeros(1)
result = torch.ops.aten._add_relu.out(x, x, out=out)
assert result.data_ptr() == out.data_ptr(), result
