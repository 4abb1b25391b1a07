"""The vectorised fmod and remainder give NaN for finite operands whose
quotient overflows.
"""

import torch

x = torch.full((64,), 1e30)
assert x[0].fmod(1e-10).isfinite()
assert x.fmod(1e-10).isfinite().all()
