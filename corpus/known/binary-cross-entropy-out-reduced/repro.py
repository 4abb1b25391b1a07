"""With a reduction, binary_cross_entropy.out keeps only one term of the loss if its
out tensor has a single element.
"""

import torch
import torch.nn.functional as F

x, target = torch.tensor([0.02, 0.02]), torch.tensor([0.2, 0.09])
out = torch.ops.aten.binary_cross_entropy.out(x, target, None, 1, out=torch.zeros(()))
torch.testing.assert_close(out, F.binary_cross_entropy(x, target))
