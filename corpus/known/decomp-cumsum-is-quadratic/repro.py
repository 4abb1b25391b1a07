# It sums a masked matrix of the line's length squared, which for a long line takes
# seconds and gigabytes.

import torch
from torch._decomp import decomposition_table
from torch.utils._python_dispatch import TorchDispatchMode

x = torch.ones(100)


class Linear(TorchDispatchMode):
    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        result = op(*args, **(kwargs or {}))
        assert result.numel() < x.numel() ** 2, (op, result.shape)
        return result


with Linear():
    decomposition_table[torch.ops.aten.cumsum.default](x, 0)
