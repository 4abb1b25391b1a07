"""With no keys, attention adds 0 times the sum of its query to a result of zeros,
which is NaN if that sum overflows.
"""

import torch
import torch.nn.functional as F

query, nothing = torch.full((1, 4), 20000.0).half(), torch.zeros(0, 4).half()
y = F.scaled_dot_product_attention(query, nothing, nothing)
assert not y.isnan().any(), y
