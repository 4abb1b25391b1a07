# The decomposition of add.Scalar does not take alpha by position, so compiling fails.

import torch

aten = torch.ops.aten


def run(op, *args, **kwargs):
    torch.compiler.reset()
    return torch.compile(lambda: op(*args, **kwargs), fullgraph=True)()


def check(op, *args, **kwargs):
    op(*args, **kwargs)
    run(op, *args, **kwargs)


check(aten.add.Scalar, torch.zeros(()), 1, 0.5)
