"""The gradient of det is transposed for a gapped matrix with the neg bit."""

import torch

memory = torch.arange(8.0)
a = torch._neg_view(memory.as_strided((2, 2), (4, 2))).requires_grad_()
plain = a.detach().resolve_neg().contiguous().requires_grad_()
torch.linalg.det(a).backward()
torch.linalg.det(plain).backward()
torch.testing.assert_close(a.grad, plain.grad)
