"""lstsq does not resize the out tensors of results that it leaves empty, and checks
their dtypes by internal asserts.
"""

import torch

a, outs = torch.eye(2), tuple(torch.zeros(0) for _ in range(4))
try:
    torch.linalg.lstsq(a, a, driver="gels", out=outs)
except (RuntimeError, IndexError, ValueError) as error:
    assert "INTERNAL ASSERT" not in str(error), error
