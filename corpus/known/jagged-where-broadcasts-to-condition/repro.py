# where broadcasts a dense operand to the sizes of the condition and not of the result,
# which fails if the condition must broadcast too.
# Needs only PyTorch, and fails while the bug is there.

import torch
from torch.nested import nested_tensor_from_jagged as jagged

condition = jagged(torch.tensor([[True], [False]]), torch.tensor([0, 2]))
got = torch.where(condition, torch.tensor([1.0, 2.0]), 0.0)
assert got.values().tolist() == [[1, 2], [0, 0]], got.values()
