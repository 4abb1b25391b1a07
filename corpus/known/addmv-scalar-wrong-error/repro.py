"""With a 0-d self, addmv fails while it words its size mismatch, and raises an
unrelated IndexError.
"""

import torch

try:
    torch.addmv(torch.zeros(()), torch.zeros(1, 1), torch.zeros(2))
except RuntimeError as error:
    assert "size mismatch" in str(error), error
