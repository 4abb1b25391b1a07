"""nansum keeps partial sums of halves in the result when the reduced dims cannot be
merged, where sum keeps them in float32.
"""

import torch

x = torch.ones(1000, 3, dtype=torch.bfloat16)[:, :2]
torch.testing.assert_close(x.nansum(), x.sum())
