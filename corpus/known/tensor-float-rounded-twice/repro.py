"""aten::tensor.float rounds its value to float32 even when float64 is asked for."""

import torch

result = torch.ops.aten.tensor.float(0.1, dtype=torch.float64)
assert result.item() == 0.1, result.item()
