"""ONNX Script's torchlib, on ONNX Runtime."""

import importlib.metadata
import importlib.util
import logging
import os
from typing import Any

import torch

from opsieve import Backend, _errors, _repro, register_backend

_errors.require("onnx", "onnxscript", "onnxruntime")

# Before the registry, which has torchvision::nms only if the operator exists.
if importlib.util.find_spec("torchvision") is not None:
    importlib.import_module("torchvision")
    _repro.imports["torchvision::nms"] = "import torchvision\n"

# It warns of each operator of torchvision, if that is not installed.
logging.getLogger("torch.onnx._internal.exporter._registration").disabled = True

# Or importing ONNX Runtime would start a thread that uploads telemetry.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

from opsieve.runners import onnx

# A process's first export takes fifty times as long, which its forks are spared.
onnx.run(torch.ops.aten.neg.default, torch.zeros(1))


def _implements(op: Any) -> bool:
    # Strides are all that these give, and a graph has none.
    return onnx.registry().is_registered(op) and "empty_strided" not in op.name()


register_backend(
    Backend(
        name="onnx",
        description=", ".join(
            f"{name} {importlib.metadata.version(name)}"
            for name in ("onnxscript", "onnxruntime")
        ),
        run=onnx.run,
        implements=_implements,
        # The exporter checks arguments before torchlib.
        properties=["agreement"],
        cases=["result"],
        narrow_intermediates=True,
        slow=True,
    )
)
