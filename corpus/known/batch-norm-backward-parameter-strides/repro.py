"""The backward of batch norm ignores the strides of its weight and running statistics."""

import torch

x = torch.ones(1, 2, requires_grad=True)
weight = torch.tensor([1.0, 9.0, 2.0])[::2]
y = torch.nn.functional.batch_norm(x, torch.zeros(2), torch.ones(2), weight)
y.backward(torch.ones(1, 2))
torch.testing.assert_close(x.grad[0], weight, atol=1e-3, rtol=0)
