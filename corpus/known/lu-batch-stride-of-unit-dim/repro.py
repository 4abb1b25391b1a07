"""The LU functions take the stride between matrices from the last batch dim, even
where its size is 1 and its stride is arbitrary.
"""

import torch

factors = torch.tensor([1.0, 2.0, 4.0]).as_strided((2, 1, 1, 1), (1, 2, 2, 2))
pivots, b = torch.ones(2, 1, 1, dtype=torch.int32), torch.ones(2, 1, 1, 1)
x = torch.linalg.lu_solve(factors, pivots, b)
assert x.flatten().tolist() == [1, 0.5], x
