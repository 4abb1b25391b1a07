"""The backward of addcmul and addcdiv scales an integer operand by value in
its own dtype, where it wraps around.
"""

import torch

x = torch.tensor(1.0, requires_grad=True)
factor = torch.tensor(70, dtype=torch.int8)
result = torch.addcmul(torch.tensor(0.0), factor, x, value=2)
assert result == 140
result.backward()
assert x.grad == 140, x.grad
