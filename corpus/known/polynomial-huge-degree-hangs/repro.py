"""The orthogonal polynomials run their recurrence n times for any n, so a huge
degree never returns and cannot be interrupted.
"""

import signal

import torch

signal.alarm(3)
torch.special.laguerre_polynomial_l(torch.tensor(1.0), 2**62)
