"""The vectorised cosh and sinh overflow as soon as exp does, though the result
is finite and the scalar loop finds it.
"""

import torch

x = torch.full((64,), 710.0, dtype=torch.float64)
assert x[0].cosh().isfinite()
assert x.cosh().isfinite().all()
