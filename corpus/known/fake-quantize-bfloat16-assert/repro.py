"""Fake quantisation by channel takes bfloat16, and then fails an internal assert."""

import torch

x = torch.ones(1, 1, dtype=torch.bfloat16)
zero = torch.zeros(1, dtype=torch.int32)
try:
    torch.fake_quantize_per_channel_affine(x, x[0], zero, 1, 0, 255)
except (RuntimeError, IndexError, ValueError) as error:
    assert "INTERNAL ASSERT" not in str(error), error
