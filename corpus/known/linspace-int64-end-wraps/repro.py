"""An int64 linspace goes through doubles, so an end near the maximum wraps."""

import torch

end = torch.iinfo(torch.int64).max
points = torch.linspace(0, end, 2, dtype=torch.int64)
assert points[-1] > 0, points
