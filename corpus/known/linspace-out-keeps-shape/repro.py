"""linspace and logspace leave an out tensor in its own shape if it has as many
elements as they do.
"""

import torch

out = torch.logspace(0, 1, 0, out=torch.zeros(2, 0))
assert out.shape == (0,), out.shape
