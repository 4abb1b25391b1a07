"""Weight norm checks neither the size of its gains nor that the weight is
contiguous and not empty.
"""

import torch

v = torch.tensor([[3.0, 0.0], [4.0, 1.0]]).t()
norms = torch._weight_norm_interface(v, torch.ones(2, 1), 0)[1]
assert norms.flatten().tolist() == [5, 1], norms
