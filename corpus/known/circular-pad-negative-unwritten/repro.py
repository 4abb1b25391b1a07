"""Circular padding leaves its result unwritten if it crops a dim to nothing on one
side and pads it on the other.
"""

import torch
import torch.nn.functional as F

torch.use_deterministic_algorithms(True)  # Fills new tensors with NaN.
try:
    y = F.pad(torch.zeros(1, 1, 2), [-2, 1], mode="circular")
except RuntimeError:
    y = torch.zeros(1)
assert not y.isnan().any(), y
