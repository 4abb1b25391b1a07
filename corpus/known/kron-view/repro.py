"""kron takes a view of a product whose strides follow those of its inputs."""

import torch

torch.kron(torch.zeros(1, 2).t(), torch.zeros(2, 1))
