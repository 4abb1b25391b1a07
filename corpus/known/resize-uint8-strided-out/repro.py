"""The AVX2 uint8 resize mishandles a strided out tensor, and writes past it."""

import torch

x = torch.arange(8, dtype=torch.uint8).view(2, 1, 2, 2) * 30
expected = torch.ops.aten.upsample_bilinear2d(x, [4, 4], False)
memory = torch.zeros(4096, dtype=torch.uint8)
out = memory[:32].view(2, 1, 4, 4).mT
torch.ops.aten.upsample_bilinear2d.out(x, [4, 4], False, out=out)
assert not memory[32:].any(), "it wrote past out"
torch.testing.assert_close(out, expected)
