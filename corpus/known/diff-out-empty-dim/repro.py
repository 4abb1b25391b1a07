"""diff refuses an empty tensor only with out=."""

import torch

x = torch.empty(0)
expected = torch.diff(x)
torch.testing.assert_close(torch.diff(x, out=torch.empty(0)), expected)
