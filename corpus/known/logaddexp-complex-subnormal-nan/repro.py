"""Complex logaddexp gives NaN when the exponential of the difference of its
operands is subnormal.
"""

import torch

result = torch.logaddexp(torch.tensor([0j]), torch.tensor([90 + 1j]))
torch.testing.assert_close(result, torch.tensor([90 + 1j]))
