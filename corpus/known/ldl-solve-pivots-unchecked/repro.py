"""ldl_solve takes a negative pivot without its partner, and LAPACK then writes
past the end of the result.
"""

import torch

memory = torch.full((8,), 7.0)
out = memory[3:4].view(1, 1)
pivots = torch.tensor([-1], dtype=torch.int32)
torch.linalg.ldl_solve(torch.zeros(1, 1), pivots, torch.zeros(1, 1), out=out)
assert memory[:3].tolist() + memory[4:].tolist() == [7] * 7, memory
