"""Records the operator calls that PyTorch's own test samples make.

`opsieve import-samples` runs this, and then learns from the case files.
"""

import collections
import contextlib
import functools
import itertools
import json
import pathlib
import re
import sys
import types
import unittest
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import torch
from torch.utils import _pytree as pytree
from torch.utils._python_dispatch import TorchDispatchMode

from opsieve import _more_samples
from opsieve._case_writer import CaseWriter, NoCase, named_call
from opsieve._more_samples import Call

_MOST_SAMPLES_OF_AN_ENTRY = 400
_MOST_CALLS_OF_AN_OPERATOR = 300
_MOST_ELEMENTS = 20_000
# The first that an entry supports. Learning finds the others.
_DTYPES = torch.float32, torch.complex64, torch.int64, torch.bool


def _outline(value: Any) -> Any:
    """What makes one call differ from another in more than its sizes."""
    if isinstance(value, torch.Tensor):
        return value.dtype, tuple(min(size, 2) for size in value.shape)
    if isinstance(value, (list, tuple)):
        return tuple(map(_outline, value))
    return min(value, 3) if type(value) is int else repr(value)


class _Recorder(TorchDispatchMode):  # type: ignore[misc]
    def __init__(self, folder: pathlib.Path) -> None:
        super().__init__()
        self.folder = folder
        self.cases: dict[str, dict[Any, str]] = collections.defaultdict(dict)
        self.error_input: Any = None  # Set while one of OpInfo's runs.

    def __torch_dispatch__(
        self, func: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        op, given = named_call(func, args, kwargs)
        key = self.error_input is None, _outline(list(given.values()))
        known = self.cases[op.name()]
        if key in known or len(known) >= _MOST_CALLS_OF_AN_OPERATOR:
            return func(*args, **(kwargs or {}))
        # Before the call, which may change its arguments.
        case = self._case(op, given)
        try:
            result = func(*args, **(kwargs or {}))
        except Exception as error:
            if case and (expect := self._expectation(error)):
                known[key] = json.dumps(case | {"expect": expect})
            raise
        if case and self.error_input is None:
            known[key] = json.dumps(case)
        return result

    def _case(self, op: Any, given: dict[str, Any]) -> dict[str, Any] | None:
        leaves = pytree.tree_leaves(given)
        numel = sum(x.numel() for x in leaves if isinstance(x, torch.Tensor))
        if op.namespace != "aten" or numel > _MOST_ELEMENTS:
            return None
        writer = CaseWriter()
        try:
            case = writer.case(op, given)
        except NoCase:
            return None
        writer.save_side_files(self.folder)
        return case

    def _expectation(self, error: Exception) -> dict[str, str] | None:
        """None unless it is the error that OpInfo documents."""
        documented = self.error_input
        if documented is None or not isinstance(error, documented.error_type):
            return None
        pattern = re.compile(documented.error_regex).pattern
        # RE2 has no look-around.
        if "(?" in pattern or not re.search(pattern, str(error)):
            return None
        is_builtin = type(error).__module__ == "builtins"
        return {
            "kind": "error",
            "cause": "documented_error",
            "type": type(error).__name__ if is_builtin else "RuntimeError",
            "pattern": pattern,
        }

    def record(self, call: Call, error_input: Any = None) -> None:
        self.error_input = error_input
        # Inference mode shows composite operators, and the other their parts.
        for mode in (torch.no_grad, torch.inference_mode):
            with contextlib.suppress(Exception), mode(), self:
                call()

    def save(self) -> None:
        for op, cases in self.cases.items():
            if cases:
                path = self.folder / f"{op.replace('::', '.')}.jsonl"
                path.write_text("\n".join(cases.values()) + "\n")


def _some(make: Callable[[], Iterable[Any]]) -> Iterator[Any]:
    """Some entries cannot make their samples on every machine."""
    with contextlib.suppress(Exception):
        yield from itertools.islice(make(), _MOST_SAMPLES_OF_AN_ENTRY)


def _call(op: Any, sample: Any) -> Call:
    return lambda: op(sample.input, *sample.args, **sample.kwargs)


def _record_operator(entry: Any, recorder: _Recorder) -> None:
    supported = entry.supported_dtypes("cpu")
    for dtype in [dtype for dtype in _DTYPES if dtype in supported][:1]:
        for sample in _some(functools.partial(entry.sample_inputs, "cpu", dtype)):
            recorder.record(_call(entry, sample))
    if entry.error_inputs_func:
        for error in _some(lambda: entry.error_inputs("cpu")):
            recorder.record(_call(entry, error.sample_input), error)


def _record_module(entry: Any, training: bool, recorder: _Recorder) -> None:
    make = functools.partial(
        entry.module_inputs_func, entry, "cpu", torch.float32, False, training
    )
    for sample in _some(make):
        made, given = sample.constructor_input, sample.forward_input
        with contextlib.suppress(Exception):
            module = entry.module_cls(*made.args, **made.kwargs).train(training)
            recorder.record(functools.partial(module, *given.args, **given.kwargs))


def record(folder: str) -> None:
    """Writes a file of cases for each operator."""
    warnings.simplefilter("ignore")
    # PyTorch does not install it, and its samples need only the base class.
    stand_in: Any = types.SimpleNamespace(TestCase=unittest.TestCase, ACCEPT=False)
    sys.modules.setdefault("expecttest", stand_in)
    from torch.testing._internal import common_methods_invocations as opinfo
    from torch.testing._internal.common_modules import module_db

    torch.set_num_threads(1)
    torch.manual_seed(0)
    recorder = _Recorder(pathlib.Path(folder))
    foreach = [v for k, v in vars(opinfo).items() if re.fullmatch("foreach_.*_db", k)]
    for entry in itertools.chain(opinfo.op_db, *foreach):
        _record_operator(entry, recorder)
    for entry, training in itertools.product(module_db, (False, True)):
        _record_module(entry, training, recorder)
    for call in _more_samples.calls():
        recorder.record(call)
    recorder.save()
