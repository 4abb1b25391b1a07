"""The fused attention and encoder layer divide by a number of heads of 0, and read
their bias as if it had the dtype of the input.
"""

import torch

x, weight, bias = torch.zeros(1, 1, 0), torch.zeros(0, 0), torch.zeros(0)
try:
    torch._native_multi_head_attention(x, x, x, 0, 0, weight, bias, weight, bias)
except RuntimeError:
    pass
