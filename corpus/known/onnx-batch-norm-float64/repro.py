# In evaluation, float64 statistics meet a float32 constant, which makes an invalid
# model.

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


check(
    aten._native_batch_norm_legit_no_training.default,
    torch.zeros(1, 1, dtype=torch.float64),
    None,
    None,
    torch.zeros(1, dtype=torch.float64),
    torch.zeros(1, dtype=torch.float64),
    0.1,
    1e-05,
)
check(
    aten._native_batch_norm_legit_functional.default,
    torch.zeros(1, 1, dtype=torch.float64),
    torch.zeros(1, dtype=torch.float64),
    torch.zeros(1, dtype=torch.float64),
    torch.zeros(1, dtype=torch.float64),
    torch.zeros(1, dtype=torch.float64),
    False,
    0.1,
    1e-05,
)
