"""xlogy and xlog1py are 0 for any second argument if the first is 0, but their
gradient is NaN at the pole.
"""

import torch

y = torch.tensor(-1.0, requires_grad=True)
torch.special.xlog1py(torch.tensor(0.0), y).backward()
assert y.grad == 0, y.grad
