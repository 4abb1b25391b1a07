"""shifted_chebyshev_polynomial_w gives 1 or -1, and not 2n + 1, just below x =
1.
"""

import torch

x = torch.tensor(1 - 2.0**-24)
result = torch.special.shifted_chebyshev_polynomial_w(x, 10)
assert abs(result - 21) < 0.01, result
