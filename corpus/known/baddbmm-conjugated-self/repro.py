"""baddbmm_ on a conjugated view with transposed matrices adds the conjugate of the
product.
"""

import torch

a = torch.full((1, 3, 34), 1j)
b = torch.ones(1, 34, 4, dtype=torch.complex64)
total = torch.zeros(1, 4, 3, dtype=torch.complex64).mT.conj()
torch.testing.assert_close(total.baddbmm_(a, b), a @ b)
