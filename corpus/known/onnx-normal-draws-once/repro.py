# All elements share one draw, which has the sizes of the mean.

import torch
from torch.utils import _pytree as pytree

aten = torch.ops.aten


def run(op, *args, **kwargs):
    leaves, structure = pytree.tree_flatten((args, kwargs))
    tensors = tuple(x for x in leaves if torch.is_tensor(x))

    class Model(torch.nn.Module):
        def forward(self, *inputs):
            given = iter(inputs)
            flat = [next(given) if torch.is_tensor(x) else x for x in leaves]
            args, kwargs = pytree.tree_unflatten(flat, structure)
            return op(*args, **kwargs)

    return torch.onnx.export(Model().eval(), tensors, verbose=False)(*tensors)


def check(op, *args):
    got = run(op, *args)[0]
    assert got.unique().numel() > 1, got


check(aten.normal.float_Tensor, 0.0, torch.ones(8))
