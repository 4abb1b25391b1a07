"""col2im checks the number of columns in 32 bits, so a huge padding or size reads past
its input."""

import torch

# The padding asks for 2**33 more columns than there are.
columns = torch.ones(1, 1, 4)
torch.ops.aten.col2im(columns, [1, 4], [1, 1], [1, 1], [0, 2**32], [1, 1])
