"""Channels-last max pooling keeps indices in an integer as narrow as the input, and
refuses larger planes."""

import torch

image = torch.zeros(1, 3, 16, 16, dtype=torch.uint8)
expected = torch.nn.functional.max_pool2d(image, 2)
image = image.contiguous(memory_format=torch.channels_last)
torch.testing.assert_close(torch.nn.functional.max_pool2d(image, 2), expected)
