"""A dilated window that holds only padding gets an index past the plane, to which
backward then writes."""

import torch

# Both taps of the window lie in the padding.
x = torch.ones(1, 1, 1)
_, indices = torch.nn.functional.max_pool2d(x, 2, 1, 1, 2, return_indices=True)
assert indices.item() < x.numel(), "backward would write past the gradient"
