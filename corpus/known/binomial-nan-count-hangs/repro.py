"""binomial never returns for a count that is NaN."""

import faulthandler

import torch

faulthandler.dump_traceback_later(2, exit=True)
try:
    torch.binomial(torch.tensor([torch.nan]), torch.tensor([0.7]))
except RuntimeError:
    pass
