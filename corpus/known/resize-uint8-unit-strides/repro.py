"""The AVX2 uint8 resize steps by the stride of a dim of size 1, and reads past a one-
column input."""

import torch

x = torch.tensor([10, 20, 99], dtype=torch.uint8).as_strided((1, 1, 2, 1), (1, 1, 1, 2))
plain = torch.tensor([10, 20], dtype=torch.uint8).view(1, 1, 2, 1)
resize = torch.nn.functional.interpolate
assert torch.equal(x, plain)
assert torch.equal(resize(x, 2, mode="bilinear"), resize(plain, 2, mode="bilinear"))
