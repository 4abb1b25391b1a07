"""The backward of batch norm confuses channels-last and contiguous tensors if a dim of
size 1 has an unusual stride.
"""

import torch


def gradient(x):
    x.requires_grad_()
    y = torch.nn.functional.batch_norm(x, None, None, training=True)
    return torch.autograd.grad(y, x, torch.arange(8.0).square().view(x.shape))


last = torch.arange(8.0).as_strided((1, 2, 1, 4), (1, 1, 2, 2))
plain = last.contiguous()
torch.testing.assert_close(gradient(last), gradient(plain), atol=1e-3, rtol=0)
