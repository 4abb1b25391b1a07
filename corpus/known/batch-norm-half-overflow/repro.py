"""If a float16 operand is not contiguous, batch norm keeps its intermediates in
float16, and so overflows.
"""

import torch

x = torch.tensor([[0, 0, 0], [6e4, -6e4, -6e4]], dtype=torch.float16).t()
norm = torch.nn.BatchNorm1d(2, dtype=torch.float16)
torch.testing.assert_close(norm(x), norm(x.contiguous()))
