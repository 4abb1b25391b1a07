"""When a scale other than 1 keeps the size, only one of forward and backward applies
it in bicubic and antialiased resampling."""

import torch

x = torch.tensor([[[[1.0, 2.0]]]], dtype=torch.float64, requires_grad=True)
resize = torch.nn.functional.interpolate
torch.autograd.gradcheck(lambda t: resize(t, None, (1, 1.3), "bicubic"), x)
