"""On channels-last input, group norm takes the variance as E[x^2] - E[x]^2, which
cancels.
"""

import torch

x = 1000 + torch.arange(16.0).reshape(1, 2, 2, 4) / 100
last = x.contiguous(memory_format=torch.channels_last)
torch.testing.assert_close(
    torch.group_norm(last, 1), torch.group_norm(x, 1), atol=0.05, rtol=0
)
