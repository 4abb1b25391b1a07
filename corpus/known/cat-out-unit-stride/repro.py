"""cat steps through a contiguous out tensor by the stride of the joined dim, which
is arbitrary if its size is 1.
"""

import torch

memory = torch.zeros(16)
out = memory.as_strided((1, 1), (2, 7))
torch.cat([torch.ones(1, 0), torch.ones(1, 1)], 1, out=out)
assert memory.tolist() == [1] + [0] * 15, memory
