"""The padded size wraps around for huge paddings, so the kernel writes outside a
small result.
"""

import torch

x = torch.zeros(1, 3, 3)
try:
    y = torch.ops.aten.replication_pad2d(x, [2**63 - 1] * 4)
except RuntimeError:
    pass
else:
    raise AssertionError(f"padding by 2**63 - 1 gave sizes {y.shape}")
