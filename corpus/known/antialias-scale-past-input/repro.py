"""Antialiased resampling reads past its input when the size is larger than the scale
accounts for."""

import torch

# With this scale, the last columns lie outside the input.
row = torch.tensor([1.0] + [torch.nan] * 7).view(1, 1, 1, 8)
x = row[..., :1]
y = torch.ops.aten._upsample_bilinear2d_aa(x, [1, 4], False, None, 1.0)
assert not y.isnan().any(), "it read past the input"
