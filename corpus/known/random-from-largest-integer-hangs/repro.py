"""random_ on a floating-point tensor never returns if it starts at the largest
int64.
"""

import faulthandler

import torch

faulthandler.dump_traceback_later(2, exit=True)
try:
    torch.zeros(()).random_(2**63 - 1, None)
except RuntimeError:
    pass
