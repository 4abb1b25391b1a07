"""zeta and polygamma step from a negative argument up to 9 one at a time, so a
large one takes days.
"""

import signal

import torch

signal.alarm(3)
torch.polygamma(3, torch.tensor(0.5 - 2.0**51, dtype=torch.float64))
