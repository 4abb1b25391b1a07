"""oneDNN's gelu gives NaN for +inf, where the kernel for one element or other
layouts gives +inf.
"""

import torch

x = torch.full((2,), torch.inf)
assert torch.nn.functional.gelu(x[0]) == torch.inf
assert (torch.nn.functional.gelu(x) == torch.inf).all()
