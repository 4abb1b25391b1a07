"""grid_sample clips coordinates in bfloat16, where the last index of a wide image
rounds up, and so reads past it.
"""

import torch
import torch.nn.functional as F

memory = torch.ones(513, dtype=torch.bfloat16)
image = memory[:512].zero_().view(1, 1, 1, 512)
grid = torch.tensor([[[[1.0, 0.0]]]], dtype=torch.bfloat16)
y = F.grid_sample(image, grid, "nearest", "border", align_corners=False)
assert y.item() == 0, y
