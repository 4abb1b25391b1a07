"""Flash attention on the CPU does not check that the batches, heads and lengths of its
operands match.
"""

import torch

query, key = torch.ones(1, 1, 1, 1), torch.ones(1, 2, 1, 1)
try:
    torch.ops.aten._scaled_dot_product_flash_attention_for_cpu(query, key, key)
except RuntimeError as error:
    print("refused, as it should be:", error)
