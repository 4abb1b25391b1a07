"""The backward of atan2 squares an integer operand in its own dtype, where it
wraps around.
"""

import torch

y = torch.tensor(1.0, requires_grad=True)
torch.atan2(y, torch.tensor(20, dtype=torch.int8)).backward()
torch.testing.assert_close(y.grad, torch.tensor(20 / 401))
