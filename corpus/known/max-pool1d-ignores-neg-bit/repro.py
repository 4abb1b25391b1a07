"""max_pool1d reads a negative view without negating it."""

import torch

x = torch.tensor([[1j]]).conj().imag  # -1, as a negative view.
y = torch.nn.functional.max_pool1d(x, 1)
torch.testing.assert_close(y, x.resolve_neg())
