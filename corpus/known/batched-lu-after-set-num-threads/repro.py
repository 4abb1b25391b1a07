"""After set_num_threads, the LU factorisation of a batch of large matrices calls
threaded MKL from several threads, and is wrong or never returns.
"""

import faulthandler

import torch

faulthandler.dump_traceback_later(10, exit=True)
torch.manual_seed(0)
a = torch.randn(2, 144, 156)
torch.set_num_threads(1)
want = torch.linalg.lu_factor_ex(a).LU
torch.set_num_threads(3)
torch.testing.assert_close(torch.linalg.lu_factor_ex(a).LU, want, atol=0.1, rtol=0.1)
