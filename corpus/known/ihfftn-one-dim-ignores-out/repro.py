"""Over one dim, ihfft2 and ihfftn return a new tensor and leave their out tensor as
it was.
"""

import torch

out = torch.zeros(1, dtype=torch.complex64)
torch.fft.ihfftn(torch.ones(1), out=out)
assert out.item() == 1, out
