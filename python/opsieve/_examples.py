"""Has the engine work a signature out from a sample call and a reference."""

import dataclasses
import json
import pathlib
import re
import tempfile
from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch.utils import _pytree as pytree

from opsieve import _core, _host, _operators
from opsieve._case_writer import CaseWriter, NoCase
from opsieve._errors import SetupError

# Smaller integers are as likely to be dims, strides or powers.
_SMALLEST_FOLLOWER = 4


class Example:
    """A sample call that has keyword arguments."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.args = args
        self.kwargs = kwargs


def as_example(given: Any) -> Example:
    if isinstance(given, Example):
        return given
    if isinstance(given, Mapping):
        return Example(**given)
    return Example(*given) if isinstance(given, (tuple, list)) else Example(given)


@dataclasses.dataclass(frozen=True)
class Form:
    """The calls that are like an example."""

    signature: str
    # Positions among the example's leaves of the signature's arguments.
    varied: tuple[int, ...]


class Sample:
    def __init__(self, example: Example) -> None:
        leaves, self.structure = pytree.tree_flatten((example.args, example.kwargs))
        self.leaves = [x.detach().cpu() if _is_tensor(x) else x for x in leaves]
        self.tensors = {i: x for i, x in enumerate(self.leaves) if _is_tensor(x)}
        if not self.tensors:
            raise SetupError("an example needs at least one tensor")
        self.sizes = {n for x in self.tensors.values() for n in x.shape if n > 1}

    def call(self, function: Callable[..., Any], changes: Mapping[int, Any]) -> Any:
        leaves = [changes.get(i, leaf) for i, leaf in enumerate(self.leaves)]
        args, kwargs = pytree.tree_unflatten(leaves, self.structure)
        return function(*args, **kwargs)

    def constants(self, form: Form) -> str:
        kept = [x for i, x in enumerate(self.leaves) if i not in form.varied]
        return repr((self.structure, kept))


def derive(sample: Sample, reference: Callable[..., Any], own_dtypes: bool) -> Form:
    """With `own_dtypes`, only the example's are declared. Defines an operator."""
    leaves = {
        i: leaf
        for i, leaf in enumerate(sample.leaves)
        if _is_tensor(leaf)
        or (type(leaf) is int and leaf in sample.sizes and leaf >= _SMALLEST_FOLLOWER)
    }

    def run(*args: Any) -> Any:
        copies = pytree.tree_map_only(torch.Tensor, torch.clone, args)
        return sample.call(reference, dict(zip(leaves, copies)))

    try:
        has_nan = _has_nan(run(*leaves.values()))
    except Exception as error:
        raise SetupError(f"the reference fails on its example: {error}") from error

    def run_where_defined(*args: Any) -> Any:
        result = run(*args)
        if not has_nan and _has_nan(result):
            raise ValueError("the result is not a number")
        return result

    types = (
        f"{'Tensor' if _is_tensor(x) else 'int'} arg{i}" for i, x in leaves.items()
    )
    op = _operators.define_function(
        "opsieve::example", f"({', '.join(types)}) -> Tensor[]", run_where_defined
    )
    signature = _signature_like(
        op, {f"arg{i}": x for i, x in leaves.items()}, own_dtypes
    )
    return Form(signature, tuple(map(int, re.findall(r"arg(\d+):", signature))))


def _signature_like(op: Any, args: dict[str, Any], own_dtypes: bool) -> str:
    writer = CaseWriter()
    with tempfile.TemporaryDirectory() as folder:
        case = pathlib.Path(folder, "case.json")
        try:
            case.write_text(json.dumps(writer.case(op, args)))
            writer.save_side_files(case.parent)
            _host.prepare_to_fork()
            return _core.signature_like(str(case), own_dtypes)
        except (NoCase, ValueError) as error:
            raise SetupError(f"cannot learn from the example: {error}") from error


def _is_tensor(leaf: Any) -> bool:
    return isinstance(leaf, torch.Tensor)


def _has_nan(result: Any) -> bool:
    return any(_is_tensor(x) and x.isnan().any() for x in pytree.tree_leaves(result))
