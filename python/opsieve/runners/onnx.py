"""Runs an operator through ONNX Script's torchlib, on ONNX Runtime.

These are the steps of torch.onnx.export, less decomposition. That would take six
times as long as the rest, and keep some operators from reaching torchlib.
"""

import functools
import re
from typing import Any

import onnxruntime
import torch
from torch.onnx._constants import ONNX_DEFAULT_OPSET
from torch.onnx._internal._lazy_import import onnxscript_apis
from torch.onnx._internal.exporter import _core, _fx_passes, _registration
from torch.utils import _pytree as pytree

# How ONNX Runtime says that it, or the ONNX operator, lacks a dtype.
_LACKS_TYPE = re.compile(
    "NOT_IMPLEMENTED|Type Error: Type .* is invalid|unsupported type|MLDataType for"
)

# The last call's program, which serves again for other values.
_latest: dict[str, tuple[Any, list[bool]]] = {}


@functools.cache
def registry() -> Any:
    return _registration.ONNXRegistry.from_torchlib(ONNX_DEFAULT_OPSET)


def run(op: Any, *args: Any, **kwargs: Any) -> Any:
    leaves, structure = pytree.tree_flatten((args, kwargs))
    tensors = {
        i: x.resolve_conj().resolve_neg().clone(memory_format=torch.contiguous_format)
        for i, x in enumerate(leaves)
        if isinstance(x, torch.Tensor)
    }
    geometry = [(x.dtype, x.shape) for x in tensors.values()]
    others = [None if i in tensors else x for i, x in enumerate(leaves)]
    call = repr((op, structure, geometry, others))
    if call not in _latest:
        _latest.clear()
        _latest[call] = _export(op, leaves, structure, tensors)
    program, is_complex = _latest[call]
    if torch.Tag.nondeterministic_seeded in op.tags:
        # A session takes its seed as it starts.
        onnxruntime.set_seed(int(torch.randint(2**31, ())))
        program.initialize_inference_session(_session)
    results: list[Any] = [
        # ONNX holds complex numbers as pairs. The copy is PyTorch's own memory.
        (torch.view_as_complex(x) if pairs else x).clone()
        for x, pairs in zip(program(*tensors.values()), is_complex)
    ]
    returns = op._schema.returns
    if returns and isinstance(returns[0].type, torch.NumberType):
        return results[0].item()
    is_one = len(returns) == 1 and not isinstance(returns[0].type, torch.ListType)
    return results[0] if is_one else results


def _export(
    op: Any, leaves: list[Any], structure: Any, tensors: dict[int, torch.Tensor]
) -> tuple[Any, list[bool]]:
    """The program, and which of its results are complex."""

    class Model(torch.nn.Module):  # type: ignore[misc]
        def forward(self, *inputs: torch.Tensor) -> Any:
            given = dict(zip(tensors, inputs))
            flat = [given.get(i, leaf) for i, leaf in enumerate(leaves)]
            args, kwargs = pytree.tree_unflatten(flat, structure)
            return op(*args, **kwargs)

    try:
        exported = torch.export.export(Model(), tuple(tensors.values()), strict=False)
        _fx_passes.insert_type_promotion_nodes(exported.graph_module)
        exported._graph_module = _fx_passes.remove_assertion_nodes(
            exported.graph_module
        )
        program = _core._exported_program_to_onnx_program(exported, registry=registry())
        program.model = onnxscript_apis.convert_version(
            program.model, ONNX_DEFAULT_OPSET
        )
        program.optimize()
    except Exception as error:
        cause: BaseException = error
        while cause.__cause__ is not None:
            cause = cause.__cause__
        raise NotImplementedError(f"it does not export: {cause}") from error
    try:
        program.initialize_inference_session(_session)
    except Exception as error:
        if _LACKS_TYPE.search(str(error)):
            raise NotImplementedError("ONNX Runtime lacks the dtype") from error
        raise
    traced = [x.meta["val"] for x in exported.graph.output_node().args[0] if x]
    return program, [torch.is_tensor(x) and x.is_complex() for x in traced]


def _session(model: str | bytes) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(
        model, options, providers=["CPUExecutionProvider"]
    )
