"""arange checks its direction in doubles, which cannot tell large int64s apart."""

import torch

try:
    result = torch.arange(2**60, 2**60 - 4, 4)
except RuntimeError as error:
    assert "inconsistent with step sign" in str(error), error
else:
    raise AssertionError(result)
