"""gcd and lcm keep the most negative integer negative, and die of SIGFPE when
they then divide it by -1.
"""

import torch

smallest = torch.tensor([torch.iinfo(torch.int64).min])
torch.lcm(smallest, torch.tensor([73]))
