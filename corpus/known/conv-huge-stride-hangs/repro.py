"""In oneDNN, planning a transposed convolution takes time in proportion to its
stride."""

import signal

import torch

signal.alarm(5)  # The result has two elements.
torch.conv_transpose1d(torch.ones(2, 1, 1), torch.ones(1, 1, 1), stride=2**31 - 1)
