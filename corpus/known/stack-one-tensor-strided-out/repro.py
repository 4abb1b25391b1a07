"""stack of one tensor writes nothing if the new dim of out has an odd stride."""

import torch

out = torch.zeros(1, 3)[:, :2].t()
torch.stack([torch.tensor([1.0, 2.0])], 1, out=out)
assert out.tolist() == [[1], [2]], out
