# float16 values are rounded from float32, so some are 1.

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
    assert run(op, *args)[0].max() < 1


check(aten.rand_like.default, torch.zeros(200_000, dtype=torch.float16))
