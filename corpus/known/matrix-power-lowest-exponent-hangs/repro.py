"""matrix_power never returns for the lowest int64, which has no absolute value."""

import faulthandler

import torch

faulthandler.dump_traceback_later(2, exit=True)
try:
    torch.linalg.matrix_power(torch.eye(1), -(2**63))
except RuntimeError:
    pass
