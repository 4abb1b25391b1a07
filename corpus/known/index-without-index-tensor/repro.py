"""index fails an internal assert if no index takes a dim."""

import torch

try:
    torch.ops.aten.index(torch.ones(2), [None])
except (IndexError, RuntimeError) as error:
    assert "INTERNAL ASSERT" not in str(error), error
