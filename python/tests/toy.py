"""The Python package of examples/device, and kernels for it."""

import pathlib
import types

import torch

import opsieve

# The package is in lib/python/ of the build folder.
_LIBRARIES = pathlib.Path(opsieve._core.__file__).parents[2]
torch.ops.load_library(_LIBRARIES / "libtoy_device.so")
torch._register_device_module("toy", types.ModuleType("toy"))


def relu_that_leaks(x):
    assert x.device.type == "toy"
    return torch.nn.functional.leaky_relu(x)


@torch.library.custom_op("toy::relu", mutates_args=(), device_types="toy")
def relu(x: torch.Tensor) -> torch.Tensor:
    return x.relu()
