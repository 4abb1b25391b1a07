"""index_add does not conjugate a complex alpha in backward."""

import torch

x = torch.zeros(1, dtype=torch.complex128)
source = torch.ones(1, dtype=torch.complex128, requires_grad=True)
index = torch.tensor([0])
torch.autograd.gradcheck(lambda s: x.index_add(0, index, s, alpha=1j), source)
