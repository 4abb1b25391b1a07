"""Separable resampling uses the weights of the first row for all rows when the result
is one column wide."""

import torch

x = torch.tensor([0.0, 1.0]).view(1, 1, 2, 1)
resize = torch.nn.functional.interpolate
tall = resize(x, (4, 1), mode="bilinear", antialias=True)
wide = resize(x.mT, (1, 4), mode="bilinear", antialias=True)
torch.testing.assert_close(tall, wide.mT)  # It is all zeros.
