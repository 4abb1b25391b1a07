"""ctc_loss finds the start of each of its concatenated targets as if they were
contiguous.
"""

import torch
import torch.nn.functional as F

log_probs = torch.tensor([-1.0, -2.0, -3.0]).expand(1, 2, 3)
targets = torch.tensor([1, 1, 2, 1])[::2]
losses = F.ctc_loss(log_probs, targets, [1, 1], [1, 1], reduction="none")
assert losses.tolist() == [2, 3], losses
