"""The native batch norms take their out= tensors to have the sizes, dtype and layout
that they would allocate.
"""

import torch

x = torch.arange(8.0).reshape(1, 2, 2, 2)
arguments = (x, None, None, None, None, True, 0.1, 1e-5)
last = torch.empty_like(x, memory_format=torch.channels_last)
out = (last, torch.empty(2), torch.empty(2))
torch.native_batch_norm(*arguments, out=out)
torch.testing.assert_close(out[0], torch.native_batch_norm(*arguments)[0])
