"""max_pool1d cuts its output size to 32 bits, so it takes a huge kernel and loops over
all of it."""

import torch

# The computed output size, 1 - 2**32 + 1, is cut to 32 bits.
x = torch.zeros(0, 1, 1)  # With a batch entry it also spins for seconds.
try:
    torch.nn.functional.max_pool1d(x, 2**32, 1)
except RuntimeError:
    pass
else:
    raise AssertionError("a kernel far larger than the input was accepted")
