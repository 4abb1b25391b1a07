"""median and nanmedian give wrong results along a dim whose stride is 0."""

import torch

x = torch.ones(1).expand(2)
values, indices = x.median(0)
assert values == 1 and 0 <= indices < 2, (values, indices)
