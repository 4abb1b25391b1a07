"""The gradient of 0**exponent by an exponent that is not real is NaN, though
the power is 0 all around it.
"""

import torch

exponent = torch.tensor(3 + 1j, requires_grad=True)
result = torch.pow(torch.tensor(0j), exponent)
assert result == 0
result.real.backward()
assert exponent.grad == 0
