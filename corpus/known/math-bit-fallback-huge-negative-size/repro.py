"""A size near the lowest int64 fails an internal assert in any operator that is given
a conjugate or negative view."""

import torch

x = torch.ones(1, 2, dtype=torch.complex64).conj()
try:
    torch.ops.aten.reflection_pad1d(x, [-(2**63), 0])
except RuntimeError as error:
    assert "INTERNAL ASSERT" not in str(error), error
