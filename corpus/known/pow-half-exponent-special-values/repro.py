"""pow takes an exponent of 0.5 or -0.5 for a square root except in float16, so
dtypes and overloads disagree at -0 and -inf.
"""

import torch

x = torch.tensor([-0.0, -torch.inf])
expected = x.pow(torch.full((2,), -0.5))
torch.testing.assert_close(x.half().pow(-0.5).float(), expected)
torch.testing.assert_close(x.pow(-0.5), expected)
