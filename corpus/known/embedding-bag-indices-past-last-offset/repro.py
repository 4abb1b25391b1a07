"""embedding_bag sums other rows in float64 than in float32."""

import torch


def bag(dtype):
    weight = torch.ones(1, 1, dtype=dtype)
    indices, offsets = torch.tensor([0, 0, 0]), torch.tensor([0, 1, 2])
    return torch.embedding_bag(weight, indices, offsets, include_last_offset=True)[0]


assert bag(torch.float32).tolist() == bag(torch.float64).tolist()
