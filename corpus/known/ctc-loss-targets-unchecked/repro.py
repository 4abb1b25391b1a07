"""ctc_loss does not check that its targets are classes, and reads out of bounds."""

import torch
import torch.nn.functional as F

log_probs = torch.zeros(1, 1, 2)
targets = torch.tensor([[2**40]])
try:
    F.ctc_loss(log_probs, targets, [1], [1])
except (RuntimeError, IndexError, ValueError):
    pass
else:
    raise AssertionError("a target past the classes was taken")
