"""In float32, lstm gives its states and weights to oneDNN without checking their
sizes against the input.
"""

import torch

layer = torch.nn.LSTM(1, 1, bias=False)
x, h, c = torch.zeros(1, 1, 1), torch.zeros(1, 1, 1), torch.zeros(1, 2, 1)
args = x, (h, c), list(layer.parameters()), False, 1, 0.0, False, False, False
try:
    torch.lstm(*args)
except (RuntimeError, IndexError, ValueError):
    pass
else:
    raise AssertionError("a cell state for another batch was taken")
