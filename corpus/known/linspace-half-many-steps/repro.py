"""linspace rounds its number of steps to float16, which overflows past 65,520, so
the step is 0.
"""

import torch

got = torch.linspace(0, 1, 65521, dtype=torch.float16)
want = torch.linspace(0, 1, 65521)
torch.testing.assert_close(got.float(), want, atol=0.01, rtol=0)
