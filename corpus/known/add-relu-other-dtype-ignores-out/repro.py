"""If its out tensor has another dtype than the sum, _add_relu returns a new tensor
and leaves that one as it was.
"""

import torch

x, out = torch.ones(1, dtype=torch.float64), torch.zeros(1)
torch.ops.aten._add_relu.out(x, x, out=out)
assert out.item() == 2, out
