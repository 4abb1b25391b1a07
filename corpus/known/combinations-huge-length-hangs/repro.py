"""combinations makes a tensor for each of r places before it sees that there are
not r elements.
"""

import faulthandler

import torch

faulthandler.dump_traceback_later(2, exit=True)
try:
    torch.combinations(torch.zeros(1), 10**7)
except RuntimeError:
    pass
