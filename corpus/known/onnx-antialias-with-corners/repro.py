# Antialiased resizing with align_corners samples other positions than eager.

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
    expected = pytree.tree_leaves(op(*args, **kwargs))
    got = pytree.tree_leaves(run(op, *args, **kwargs))
    torch.testing.assert_close(got, expected, equal_nan=True)


check(
    aten._upsample_bilinear2d_aa.default,
    torch.tensor([0.0, 1.0]).view(1, 1, 1, 2),
    [2, 4],
    True,
    None,
    2.0,
)
check(
    aten._upsample_bicubic2d_aa.default,
    torch.tensor([0, 10], dtype=torch.uint8).view(1, 1, 2, 1),
    [4, 1],
    True,
)
