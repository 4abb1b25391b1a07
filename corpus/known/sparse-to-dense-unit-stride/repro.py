"""Adding a sparse tensor to a dense one takes the length of a row of values from
their stride, which is arbitrary for a single row. The sparse gradient of embedding
can have such a stride.
"""

import torch
import torch.nn.functional as F

weight = torch.zeros(3, 1, requires_grad=True)
y = F.embedding(torch.tensor(0), weight, sparse=True)
y.backward(torch.tensor([5.0, 9.0, 9.0])[::3])
assert weight.grad.to_dense().flatten().tolist() == [5, 0, 0], weight.grad.to_dense()
