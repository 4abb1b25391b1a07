"""The FFT kernels index with their dims without checking or wrapping them."""

import torch

signal = torch.ones(4, dtype=torch.complex64)
try:
    torch.ops.aten._fft_c2c(signal, [2**40], 0, True)
except (IndexError, RuntimeError) as error:
    assert "INTERNAL ASSERT" not in str(error), error
