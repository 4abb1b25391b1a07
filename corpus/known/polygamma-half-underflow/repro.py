"""polygamma of float16 rounds the zeta function to float16 before it
multiplies by n!, so ordinary results lose their digits or become 0.
"""

import torch

x = torch.tensor([7.0], dtype=torch.float16)
expected = torch.polygamma(8, x.double()).half()
torch.testing.assert_close(torch.polygamma(8, x), expected, rtol=0.1, atol=0)
