"""With a huge stride, the first output index of max_pool1d wraps to -1, and it
writes before each row.
"""

import torch

torch.set_num_threads(1)  # So that the stray write comes last.
x = torch.arange(16.0).reshape(2, 8)
got = torch.max_pool1d(x, [4], [2**63 - 1], [2], [1])
torch.testing.assert_close(got, torch.max_pool1d(x, [4], [100], [2], [1]))
