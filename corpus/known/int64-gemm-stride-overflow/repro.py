"""Matrix products of int64 pass their strides on as ints, and crash on those past
2^31.
"""

import tempfile

import torch

stride = 2**31 + 1
with tempfile.NamedTemporaryFile() as file:
    # A sparse file, so that only the two pages in use take memory.
    memory = torch.from_file(file.name, True, stride + 1, dtype=torch.int64)
    a = memory.as_strided((2, 1), (stride, 1)).fill_(1)
    assert (a @ torch.ones(1, 1, dtype=torch.int64)).tolist() == [[1], [1]]
