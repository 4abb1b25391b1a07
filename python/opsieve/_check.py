"""`opsieve.check`."""

import dataclasses
import functools
import json
import os
import pathlib
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from typing import Unpack

import torch
from torch.utils import _pytree as pytree

from opsieve import _core, _examples, _handover, _host, _modules, _subject
from opsieve._errors import SetupError
from opsieve._isolation import isolated

_REPLAY_VARIABLE = "OPSIEVE_REPLAY"
# A plain function has no schema that promises a copy, and gets no neg views.
_FUNCTION_PROPERTIES = (
    "agreement",
    "errors",
    "layout",
    "memory",
    "determinism",
    "gradient",
    "slices",
)


class KernelFailure(AssertionError):
    """The kernel is wrong. The message is the report of each shrunk case.

    Attributes:
        findings: As in summary.json, with the "folder" of each.
    """

    def __init__(self, report: str, findings: Sequence[dict[str, str]] = ()) -> None:
        super().__init__(report)
        self.findings = findings


@dataclasses.dataclass(frozen=True)
class Summary:
    """How much a `check` that passed has checked."""

    cases: int
    inconclusive: int
    unsupported: int
    seconds: float
    report: str


@dataclasses.dataclass(frozen=True)
class Run:
    ops: Sequence[str]
    stored: Sequence[str]
    properties: Sequence[str]
    known: Sequence[str]
    replay: Sequence[str]
    cases: int
    seed: int
    timeout: float
    out: str


def check(
    kernel: _subject.Function | str,
    *,
    cases: int = 1000,
    seed: int = 0,
    timeout: float = 5.0,
    properties: Sequence[str] = (),
    known: Sequence[str | os.PathLike[str]] = (),
    out: str | os.PathLike[str] = "opsieve-out",
    **options: Unpack[_subject.Options],
) -> Summary:
    """Checks a kernel in other processes, so that a crash fails only this call.

    Args:
        kernel: A function of tensors, an `nn.Module` or a custom operator.
        cases: How many to run. The same seed gives the same ones.
        seed: Where the random cases start.
        timeout: The seconds after which a call hangs. Compiling does not count.
        properties: Only these, such as "agreement". By default all that apply.
        known: Files or folders of findings that do not fail the check.
        out: Where each test makes a folder for its findings.
        **options: `like`, or `reference` with `signature` or `examples`; `domain`
            and the others that `register` describes.

    Raises:
        KernelFailure: With the report of each shrunk case.
        SetupError: If nothing could be checked.
    """
    __tracebackhide__ = True
    _subject.check_options(options)
    if cases < 1 or seed < 0 or not timeout > 0:
        raise SetupError("cases and timeout must be more than 0, and seed at least 0")
    if not properties and _subject.operator_of(kernel) is None:
        properties = _FUNCTION_PROPERTIES
    test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
    label = f"{test.rpartition('/')[2]} {_subject.name_of(kernel, options)}"
    folder = (
        pathlib.Path(out).absolute() / re.sub(r"[^\w-]+", ".", label.strip())[-200:]
    )
    command = ["-m", "pytest", test] if test else sys.orig_argv[1:]
    run = Run(
        ops=(),
        stored=(),
        properties=properties,
        known=[os.fspath(path) for path in known],
        replay=[
            "env",
            f"{_REPLAY_VARIABLE}={_core.CASE_FILE}",
            sys.executable,
            *command,
        ],
        cases=cases,
        seed=seed,
        timeout=timeout,
        out=str(folder),
    )
    options["backend"] = _subject.backend_of(options)
    # A device that this process has so much as asked about is lost to its forks.
    fresh = options["backend"] != "cpu"
    if fresh:
        kernel, options = _on_host(kernel, options)
    with tempfile.NamedTemporaryFile("r", errors="replace") as log:
        work: Callable[[], bool]
        work = functools.partial(_run, kernel, options, run, log.name)
        if fresh:
            caller = sys._getframe(1).f_globals.get("__name__", "__main__")
            work = _handover.packed(work, options["backend"], caller)
        failed = isolated(work, "opsieve", fresh)
        report = log.read()
    summary = json.loads((folder / "summary.json").read_text())
    if not failed:
        counts = (
            summary[k] for k in ("cases", "inconclusive", "unsupported", "seconds")
        )
        return Summary(*counts, report=report)  # type: ignore[misc]
    findings = [
        finding | {"folder": str(folder / "findings" / finding["id"])}
        for finding in summary["findings"]
        if finding["status"] == "new"
    ]
    raise KernelFailure(report, findings)


def _on_host(
    kernel: _subject.Function | str, options: _subject.Options
) -> tuple[_subject.Function | str, _subject.Options]:
    """Without tensors on a device, which unpickling would start too early."""
    if "reference" in options:
        options["reference"] = _modules.on_cpu(options["reference"])
    if "examples" in options:
        calls = [
            (e.args, e.kwargs) for e in map(_examples.as_example, options["examples"])
        ]
        calls = pytree.tree_map_only(torch.Tensor, lambda x: x.detach().cpu(), calls)
        options["examples"] = [_examples.Example(*a, **k) for a, k in calls]
    if isinstance(kernel, str):
        return _subject.operator_of(kernel), options
    return _modules.on_cpu(kernel), options


def _run(
    kernel: _subject.Function | str, options: _subject.Options, run: Run, log: str
) -> bool:
    with open(log, "a") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    sys.stdout = sys.stderr = open(1, "w", buffering=1, closefd=False)  # noqa: SIM115
    torch.set_num_threads(1)
    torch.set_default_dtype(torch.float32)
    run = dataclasses.replace(run, ops=_subject.register(kernel, **options))
    stored = os.environ.get(_REPLAY_VARIABLE)
    if stored and _operator_in(stored) in run.ops:
        run = dataclasses.replace(run, stored=[stored])
    _host.prepare_to_fork()
    return _core.check(run) > 0


def _operator_in(case_file: str) -> object:
    try:
        return json.loads(pathlib.Path(case_file).read_bytes())["op"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise SetupError(f"{_REPLAY_VARIABLE} names no case file: {error}") from error
