"""Average pooling divides the most negative int64 by a divisor_override of -1, and
dies of SIGFPE.
"""

import torch

x = torch.full((1, 1, 1), -(2**63))
torch.nn.functional.avg_pool2d(x, 1, divisor_override=-1)
