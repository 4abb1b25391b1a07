"""fftfreq writes the negative half of its out tensor as if that were contiguous."""

import torch

out = torch.fft.fftfreq(5, out=torch.zeros(10)[::2])
assert torch.equal(out, torch.fft.fftfreq(5)), out
