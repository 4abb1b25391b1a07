"""Unless a float meets integer exponents, ldexp first computes 2**other in a
dtype that may be narrower than the result's, where it is rounded or
overflows.
"""

import torch

x = torch.tensor([1.0], dtype=torch.float64)
assert torch.ldexp(x, torch.tensor([200])) == 2.0**200
assert torch.ldexp(x, torch.tensor([200.0])) == 2.0**200
