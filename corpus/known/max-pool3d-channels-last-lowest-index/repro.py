"""Channels-last max_pool3d gives an index outside the window when the window holds
only the lowest value."""

import torch

x = torch.tensor([0, -torch.inf]).view(1, 1, 2, 1, 1).repeat(1, 2, 1, 1, 1)
_, expected = torch.nn.functional.max_pool3d(x, 1, return_indices=True)
x = x.contiguous(memory_format=torch.channels_last_3d)
_, indices = torch.nn.functional.max_pool3d(x, 1, return_indices=True)
torch.testing.assert_close(indices, expected)
