"""quantile sorts the stored values of a negated view, and so picks from the wrong
end.
"""

import torch

x = torch._neg_view(-torch.tensor([0.0, 0.0, 0.0, 1.0]))
assert torch.quantile(x, 0.0) == 0, torch.quantile(x, 0.0)
