# A mask together with is_causal is refused, where eager applies both.

import torch
from torch._decomp import decomposition_table

aten = torch.ops.aten


def run(op, *args, **kwargs):
    return decomposition_table[op](*args, **kwargs)


def check(op, *args, **kwargs):
    op(*args, **kwargs)
    run(op, *args, **kwargs)


check(
    aten._scaled_dot_product_flash_attention_for_cpu.default,
    torch.zeros(1, 1, 1, 1),
    torch.zeros(1, 1, 1, 1),
    torch.zeros(1, 1, 1, 1),
    0.0,
    True,
    attn_mask=torch.zeros(1, 1, 1, 1),
)
