# At a length that is no power of 2, ONNX Runtime's complex64 transform is several times
# less accurate than eager's.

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


def check(op, x, *args):
    exact = op(x.cdouble(), *args)
    got = torch.view_as_complex(run(op, x, *args)[0])
    assert (got - exact).abs().max() < 8 * (op(x, *args) - exact).abs().max()


check(aten._fft_c2c.default, torch.eye(10, dtype=torch.complex64)[9], [0], 0, True)
