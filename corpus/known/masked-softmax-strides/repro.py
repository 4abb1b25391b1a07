"""_masked_softmax gives its result the strides of its input, and then fills it as
if it were contiguous.
"""

import torch

x = torch.tensor([[0.0, 0.0], [0.0, 1.0]]).t()
y = torch._masked_softmax(x, torch.zeros(2, 2, dtype=torch.bool), 1, 2)
torch.testing.assert_close(y, x.softmax(1))
