"""`opsieve.capture`."""

import collections
import contextlib
import functools
import json
import os
import pathlib
import re
import warnings
from collections.abc import Iterator
from typing import Any

from torch.utils._python_dispatch import TorchDispatchMode

from opsieve import _core
from opsieve._case_writer import CaseWriter, NoCase, bytes_of, named_call


@contextlib.contextmanager
def capture(
    folder: str | os.PathLike[str], *, last: int | None = None
) -> Iterator[None]:
    """Records the operator calls of this thread as case files.

    Each is written before it runs. So if a call kills the process, it is the last
    file, which `opsieve minimize` takes. A warning counts the calls that opsieve
    cannot replay, and skipped.txt lists them.

    Args:
        folder: Where they go, after any that are there already.
        last: Keep only this many of the latest, so that the disk does not fill.
    """
    if last is not None and last < 1:
        raise ValueError("last must be at least 1")
    recorder = _Recorder(pathlib.Path(folder).absolute(), last)
    with recorder:
        yield
    if recorder.skipped:
        warnings.warn(
            f"opsieve.capture skipped {recorder.skipped} calls: see {recorder.log}",
            stacklevel=3,
        )


class _Recorder(TorchDispatchMode):  # type: ignore[misc]
    def __init__(self, folder: pathlib.Path, last: int | None) -> None:
        super().__init__()
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.log = folder / "skipped.txt"
        self.skipped = 0
        self.last = last
        numbers = (re.match(r"(\d+)-.*\.json$", name) for name in os.listdir(folder))
        self.count = max((int(number[1]) for number in numbers if number), default=0)
        # Each case with its side files, and how many cases use each of those.
        self.kept: collections.deque[list[str]] = collections.deque()
        self.uses = collections.Counter(
            name for name in os.listdir(folder) if name.endswith(".bin")
        )

    def __torch_dispatch__(
        self, func: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        self.count += 1
        try:
            self._record(func, args, kwargs or {})
        except NoCase as reason:
            self.skipped += 1
            with self.log.open("a") as log:
                print(f"{self.count:08}-{func.name()}: {reason}", file=log)
        return func(*args, **(kwargs or {}))

    def _record(self, op: Any, args: Any, kwargs: dict[str, Any]) -> None:
        op, given = named_call(op, args, kwargs)
        if op.namespace == "aten" and not _has_generator(op.name()):
            raise NoCase("opsieve has no generator for it")
        writer = CaseWriter()
        case = writer.case(op, given)
        name = f"{self.count:08}-{re.sub(r'[^A-Za-z0-9_]+', '.', op.name())}.json"
        for file, data in writer.side_files.items():
            if self.uses[file] == 0:
                self._write(file, bytes_of(data))
        self._write(name, json.dumps(case).encode() + b"\n")
        self.kept.append([name, *writer.side_files])
        self.uses.update(self.kept[-1])
        if self.last is not None and len(self.kept) > self.last:
            for file in self.kept.popleft():
                self.uses[file] -= 1
                if self.uses[file] == 0:
                    (self.folder / file).unlink()

    def _write(self, name: str, data: Any) -> None:
        partial = self.folder / f".{name}.{os.getpid()}"
        partial.write_bytes(data)
        partial.replace(self.folder / name)


@functools.cache
def _has_generator(op: str) -> bool:
    try:
        return bool(_core.twin_of(op))
    except ValueError:
        return False
