"""gelu of a contiguous tensor leaves an out= tensor that is not contiguous
unwritten, as oneDNN's result goes to a copy.
"""

import torch

x = torch.ones(2, 2)
out = torch.zeros(2, 2).t()
torch.ops.aten.gelu.out(x, out=out)
torch.testing.assert_close(out, torch.nn.functional.gelu(x))
