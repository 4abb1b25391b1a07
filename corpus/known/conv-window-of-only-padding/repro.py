"""A strided, dilated, channels-last convolution crashes in oneDNN if its windows
hold only padding.
"""

import torch
import torch.nn.functional as F

x = torch.zeros(4).as_strided((2, 2, 1, 1, 1), (2, 1, 2, 2, 2))
weight, bias = torch.zeros(1, 2, 1, 1, 1), torch.zeros(1)
F.conv3d(x, weight, bias, stride=[1, 1, 2], padding=[0, 0, 1], dilation=[1, 1, 2])
