"""_fft_c2r hits an internal assert if last_dim_size does not fit its input."""

import torch

spectrum = torch.ones(31, dtype=torch.complex64)
try:
    torch.ops.aten._fft_c2r(spectrum, [0], 0, 12)
except RuntimeError as error:
    assert "INTERNAL ASSERT" not in str(error), error
