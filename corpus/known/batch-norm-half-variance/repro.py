"""With statistics in float16 or bfloat16, batch norm rounds the variance to that
dtype before it adds eps, which shows if the two nearly cancel.
"""

import torch

x = torch.tensor([3.0, 1.0] + [0.0] * 16).view(18, 1)


def normalized(x):
    statistics = x.new_zeros(1), x.new_zeros(1)
    return torch._native_batch_norm_legit(x, None, None, *statistics, True, 0.1, -0.5)[
        0
    ]


got = normalized(x.bfloat16()).float()
torch.testing.assert_close(got, normalized(x), rtol=0.03, atol=0)
