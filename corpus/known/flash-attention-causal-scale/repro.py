"""Flash attention on the CPU scales its causal mask, so a scale of 0 or less gives
NaN.
"""

import torch

x = torch.ones(1, 1, 2, 1)
attention = torch.nn.functional.scaled_dot_product_attention
torch.testing.assert_close(attention(x, x, x, is_causal=True, scale=-1.0), x)
