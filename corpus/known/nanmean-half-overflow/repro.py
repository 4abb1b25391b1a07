"""nanmean rounds its sum to float16 before it divides, and so overflows where mean
does not.
"""

import torch

x = torch.full((1000,), 100.0, dtype=torch.float16)
torch.testing.assert_close(x.nanmean(), x.mean())
