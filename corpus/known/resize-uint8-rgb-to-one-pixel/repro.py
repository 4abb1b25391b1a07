"""Resizing a three-channel uint8 image to one pixel fails an internal assert."""

import torch

image = torch.zeros(1, 3, 4, 4, dtype=torch.uint8)
pixel = torch.nn.functional.interpolate(image, (1, 1), mode="bilinear")
assert pixel.shape == (1, 3, 1, 1)
