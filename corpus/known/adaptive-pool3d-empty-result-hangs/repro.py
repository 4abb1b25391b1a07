"""adaptive_avg_pool3d loops over the other sizes of an empty result, however large
they are."""

import signal

import torch

signal.alarm(5)  # The result is empty.
torch.nn.functional.adaptive_avg_pool3d(torch.ones(1, 2, 2, 3), (2**62, 1, 0))
