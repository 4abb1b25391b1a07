"""randint favours small numbers where its range is a good part of 2^64."""

import torch

high = 2**64 * 2 // 5
draws = torch.randint(high, (100_000,))
share = (draws < high // 2).double().mean()
assert abs(share - 0.5) < 0.02, share
