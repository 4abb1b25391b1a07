"""With AVX-512, a strided channels-last convolution of one channel a group is wrong
when the result is one column wide."""

import torch

x = torch.arange(30.0).view(2, 1, 5, 3)
weight = torch.ones(1, 1, 4, 3)
expected = torch.conv2d(x, weight, stride=(1, 2))
weight = weight.to(memory_format=torch.channels_last)
torch.testing.assert_close(torch.conv2d(x, weight, stride=(1, 2)), expected)
