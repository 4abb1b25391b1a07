"""cummax and cummin hold strides in an int, and crash on those past 2^31."""

import torch

x = torch.empty(2**31 + 2, dtype=torch.int8)[:: 2**31 + 1].fill_(1)
assert x.cummax(0).values.tolist() == [1, 1]
