"""segment_reduce does not check the leading sizes of its lengths or offsets against
its data, nor the offsets themselves, and reads past them.
"""

import torch

data, lengths = torch.zeros(2, 5), torch.tensor([[0, 1, 2, 2]])
try:
    torch.segment_reduce(data, "mean", lengths=lengths, axis=1, initial=2)
except (RuntimeError, IndexError, ValueError):
    pass
else:
    raise AssertionError("lengths for one row of two were taken")
