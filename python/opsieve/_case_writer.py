"""Writes operator calls as cases."""

import ctypes
import hashlib
import math
import pathlib
import re
from typing import Any

import torch

_MOST_VALUES_IN_JSON = 64
_MOST_ELEMENTS = 1 << 27  # Of a case, as docs/formats.md says.
_DTYPES = re.compile(r"b?float(16|32|64)|int(8|16|32|64)|uint8|bool|complex\d+")


class NoCase(Exception):
    """A call that no case can hold. The message says why."""


def named_call(op: Any, args: Any, kwargs: Any) -> tuple[Any, dict[str, Any]]:
    """A call at the dispatcher, as its overload and its arguments by name."""
    given = dict(zip((a.name for a in op._schema.arguments), args)) | (kwargs or {})
    return _overload_for(op, given), given


def _overload_for(op: Any, given: dict[str, Any]) -> Any:
    """x + 1 arrives as add.Tensor with a number, which promotes as a Scalar does."""
    if op.namespace != "aten" or not isinstance(
        given.get("other"), (int, float, complex)
    ):
        return op
    overload = op._overloadname.replace("Tensor", "Scalar")
    return getattr(op.overloadpacket, overload, op)


def bytes_of(dense: torch.Tensor) -> Any:
    return (ctypes.c_char * dense.nbytes).from_address(dense.data_ptr())


def _number(value: Any) -> Any:
    if isinstance(value, complex):
        return [_number(value.real), _number(value.imag)]
    return value if math.isfinite(value) else str(value)


def _dtype(dtype: torch.dtype) -> str:
    name = str(dtype).removeprefix("torch.")
    if not _DTYPES.fullmatch(name):
        raise NoCase(f"opsieve has no dtype {name}")
    return name


class CaseWriter:
    """One call, in the format of docs/formats.md."""

    def __init__(self) -> None:
        self.side_files: dict[str, torch.Tensor] = {}
        self.backend = "cpu"
        self.elements = 0

    def case(self, op: Any, given: dict[str, Any]) -> dict[str, Any]:
        args = {
            a.name: self._value(str(a.real_type), given[a.name])
            for a in op._schema.arguments
            # A case has the arguments of the functional form.
            if a.name in given and not (a.is_out and op.namespace == "aten")
        }
        return {"version": 1, "op": op.name(), "backend": self.backend, "args": args}

    def save_side_files(self, folder: pathlib.Path) -> None:
        for name, data in self.side_files.items():
            (folder / name).write_bytes(bytes_of(data))

    def _value(self, kind: str, value: Any) -> Any:
        if value is None or isinstance(value, str):
            return value
        if isinstance(value, torch.Tensor):
            return self._tensor(value)
        if isinstance(value, (list, tuple)):
            if "Tensor" in kind:
                return {"tensors": [self._value("Tensor", item) for item in value]}
            if "float" in kind:
                return {"floats": [_number(item) for item in value]}
            if all(isinstance(item, int) for item in value):
                return [int(item) for item in value]
        if isinstance(value, (int, float, complex)):
            if "Tensor" in kind:
                wide = {float: torch.float64, complex: torch.complex128}
                return self._tensor(torch.tensor(value, dtype=wide.get(type(value))))
            number = _number(value)
            return number if number is value else {"number": number}
        if isinstance(value, torch.dtype):
            return {"scalar_type": _dtype(value)}
        if isinstance(value, torch.device):
            self._note_device(value)
            return "cpu"
        if isinstance(value, torch.memory_format) or value is torch.strided:
            return str(value).removeprefix("torch.")
        raise NoCase(f"a case cannot hold a {type(value).__name__}")

    def _note_device(self, device: torch.device) -> None:
        if device.type == "meta":
            raise NoCase("it is on the meta device")
        if device.type != "cpu":
            self.backend = device.type

    def _tensor(self, tensor: torch.Tensor) -> dict[str, Any]:
        is_plain = type(tensor) in (torch.Tensor, torch.nn.Parameter)
        if not is_plain or tensor.layout != torch.strided or tensor.is_nested:
            raise NoCase("it takes a tensor that is no plain, strided one")
        self._note_device(tensor.device)
        self.elements += tensor.numel()
        if self.elements > _MOST_ELEMENTS:
            raise NoCase(f"it is past the limit of {_MOST_ELEMENTS} elements")
        recipe: dict[str, Any] = {
            "dtype": _dtype(tensor.dtype),
            "sizes": list(tensor.shape),
            "strides": list(tensor.stride()),
            "offset": tensor.storage_offset(),
        }
        recipe |= {"conj": True} if tensor.is_conj() else {}
        recipe |= {"neg": True} if tensor.is_neg() else {}
        dense = tensor.detach().cpu().resolve_conj().resolve_neg().contiguous()
        # Shrinking then leaves the values of indices alone.
        if dense.dtype in (torch.int64, torch.int32) and dense.numel() > 0:
            recipe["range"] = [float(dense.min()), float(dense.max())]
        if dense.numel() <= _MOST_VALUES_IN_JSON:
            return recipe | {"values": [_number(x) for x in dense.flatten().tolist()]}
        # By content, so that weights are written once.
        name = hashlib.sha256(bytes_of(dense)).hexdigest()[:24] + ".bin"
        self.side_files[name] = dense
        return recipe | {"data": {"file": name}}
