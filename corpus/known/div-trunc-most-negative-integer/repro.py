"""Truncating division of the most negative integer by -1 dies of SIGFPE,
though floor division and fmod guard against it.
"""

import torch

smallest = torch.tensor([torch.iinfo(torch.int32).min], dtype=torch.int32)
torch.div(smallest, -1, rounding_mode="trunc")
