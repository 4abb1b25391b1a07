"""The vectorised erf of bfloat16 and float16 has an absolute error of about
1e-7, so it is far off, or 0, for small inputs.
"""

import torch

x = torch.full((64,), 1e-8, dtype=torch.bfloat16)
torch.testing.assert_close(x.erf(), x.double().erf().bfloat16(), rtol=0.1, atol=0)
