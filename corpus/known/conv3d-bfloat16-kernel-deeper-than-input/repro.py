"""With AVX-512, a channels-last bfloat16 conv3d of one channel is wrong when padding
lets the kernel be deeper than the input."""

import torch

x = torch.arange(26.0).view(1, 1, 1, 2, 13).bfloat16()
weight = (torch.arange(60) % 3).view(5, 1, 3, 2, 2).bfloat16()
expected = torch.conv3d(x, weight, padding=(1, 0, 0))
weight = weight.to(memory_format=torch.channels_last_3d)
torch.testing.assert_close(torch.conv3d(x, weight, padding=(1, 0, 0)), expected)
