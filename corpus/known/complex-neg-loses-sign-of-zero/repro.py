"""The vectorised negation of complex numbers subtracts from 0, so +0 stays +0
and a negated view lands on the wrong side of a branch cut.
"""

import torch

x = torch.full((16,), 2 + 0j)
assert (-x[0]).angle() < 0
assert ((-x).angle() < 0).all()
