"""max_pool3d refuses an unbatched input whose strides look like 4-D channels-last."""

import torch

x = torch.arange(16.0).view(2, 2, 2, 2).permute(0, 3, 1, 2)
expected = torch.nn.functional.max_pool3d(x.contiguous(), 2)
torch.testing.assert_close(torch.nn.functional.max_pool3d(x, 2), expected)
