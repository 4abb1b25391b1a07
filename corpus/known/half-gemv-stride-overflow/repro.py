"""Matrix-vector products of half precision hold the row stride in an int, and crash on
one past 2^31.
"""

import torch

stride = 2**31 + 1
a = torch.empty(stride + 1, dtype=torch.float16).as_strided((2, 1), (stride, 1))
assert torch.mv(a.fill_(1), torch.ones(1, dtype=torch.float16)).tolist() == [1, 1]
