"""lstm does not check that its two states have as many layers, and reads past the
shorter list.
"""

import torch

layer = torch.nn.LSTM(2, 3, num_layers=2, bidirectional=True).double()
x, h = torch.zeros(1, 1, 2).double(), torch.zeros(4, 1, 3).double()
args = x, (h, h[:1]), list(layer.parameters()), True, 2, 0.0, False, True, False
try:
    torch.lstm(*args)
except (RuntimeError, IndexError, ValueError):
    pass
else:
    raise AssertionError("a cell state for one layer of four was taken")
