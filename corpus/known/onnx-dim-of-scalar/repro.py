# A dim of a 0-d tensor, which eager allows, makes an invalid model.

from math import inf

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


def check(op, *args, **kwargs):
    op(*args, **kwargs)
    run(op, *args, **kwargs)


check(aten.all.dims, torch.zeros(()), [0])
check(aten.flip.default, torch.zeros(()), [0])
check(aten.linalg_vector_norm.default, torch.zeros(()), -inf, [0])
