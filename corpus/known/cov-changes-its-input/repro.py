"""With one observation and weights, cov zeroes its input."""

import torch

x = torch.ones(1)
torch.cov(x, correction=0, aweights=torch.ones(1))
assert x.item() == 1, x
