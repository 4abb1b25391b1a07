"""std of complex32 rounds the variance to float16 before its root, and so overflows."""

import torch

x = torch.tensor([0, 1000], dtype=torch.complex32)
assert x.std(correction=0) == 500, x.std(correction=0)
