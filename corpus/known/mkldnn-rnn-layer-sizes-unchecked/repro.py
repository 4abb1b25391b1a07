"""mkldnn_rnn_layer does not check its weights and states against its sizes, and
reads past them.
"""

import torch

x, weight, state = torch.zeros(1, 1, 1), torch.zeros(1), torch.zeros(1, 2)
args = x, *[weight] * 4, state, state, False, [], 2, 2, 1, True, False, False, False
try:
    torch.ops.aten.mkldnn_rnn_layer(*args)
except (RuntimeError, IndexError, ValueError):
    pass
else:
    raise AssertionError("weights of one element were taken")
