"""Flash attention on the CPU gives its output the dim order of the query, and then
writes rows as if they were contiguous.
"""

import torch

torch.manual_seed(0)
query = torch.randn(4).as_strided((2, 1, 1, 3), (1, 3, 3, 1))
key, value = torch.randn(2, 2, 1, 2, 3)
attention = torch.nn.functional.scaled_dot_product_attention
torch.testing.assert_close(
    attention(query, key, value), attention(query.contiguous(), key, value)
)
