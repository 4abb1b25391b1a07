"""Takes a call to a new interpreter, with the operators and device that it needs."""

import functools
import importlib
import io
import os
import pickle
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch

from opsieve import _operators
from opsieve._errors import SetupError

T = TypeVar("T")


def packed(function: Callable[[], T], device: str, caller: str) -> Callable[[], T]:
    """`caller` is a module whose imports define all that cannot be traced to one."""
    data = io.BytesIO()
    try:
        _Pickler(data, caller).dump(function)
    except (pickle.PicklingError, AttributeError, TypeError, RuntimeError) as error:
        raise SetupError(
            "on a device the kernel and the reference go to a new interpreter,"
            f" so they must be defined at the top of a module: {error}"
        ) from error
    libraries = sorted(torch.ops.loaded_libraries)
    return functools.partial(_call, data.getvalue(), libraries, device, caller)


class _Pickler(pickle.Pickler):
    """Operators go by their names."""

    def __init__(self, file: io.BytesIO, caller: str) -> None:
        super().__init__(file)
        self.caller = caller

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, torch.library.CustomOpDef):
            value = value._opoverload
        if isinstance(value, torch._ops.OpOverloadPacket):
            return getattr, (getattr(value, value.overloads()[0]), "overloadpacket")
        if not isinstance(value, torch._ops.OpOverload):
            return NotImplemented
        custom = torch._library.custom_ops.OPDEFS.get(value.name())
        modules = [custom._init_fn.__module__] if custom else []
        return _operator, (value.name(), [*modules, self.caller])


def _operator(name: str, modules: Sequence[str]) -> Any:
    for module in modules:
        if _operators.find_operator(name) is None:
            _import(module, name)
    if (op := _operators.find_operator(name)) is None:
        raise SetupError(
            f"on a device the check starts a new interpreter, so importing "
            f"{modules[0]} must be enough to define {name}"
        )
    return op


def _import(module: str, what: str) -> None:
    try:
        importlib.import_module(module)
    except ImportError as error:
        raise SetupError(
            f"a new interpreter cannot import {module}, for {what}: {error}"
        ) from error


def _call(data: bytes, libraries: Sequence[str], device: str, caller: str) -> Any:
    # Or a test module's torch.cuda.is_available() would take CUDA from the workers.
    os.environ["PYTORCH_NVML_BASED_CUDA_CHECK"] = "1"
    for library in libraries:
        torch.ops.load_library(library)
    function = pickle.loads(data)
    if not hasattr(torch, device):
        _import(caller, f"device {device}")
    return function()
