"""Next to -1, Chebyshev polynomials of the second to fourth kind divide by the sine
of a rounded pi, and lose half their digits.
"""

import torch

x = torch.tensor(-0.99999994)
got = torch.special.chebyshev_polynomial_u(x, 9)
want = torch.special.chebyshev_polynomial_u(x.double(), 9)
torch.testing.assert_close(got.double(), want, rtol=1e-4, atol=0)
