# Where eager gives fewer chunks than were asked for, the model fails.

import torch
from torch.onnx._internal.exporter import _core, _registration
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

    # torch.onnx.export would decompose this operator, and not use torchlib's function.
    exported = torch.export.export(Model(), tensors)
    registry = _registration.ONNXRegistry.from_torchlib()
    return _core._exported_program_to_onnx_program(exported, registry=registry)(
        *tensors
    )


def check(op, *args, **kwargs):
    op(*args, **kwargs)
    run(op, *args, **kwargs)


check(aten.chunk.default, torch.zeros(1), 3)
