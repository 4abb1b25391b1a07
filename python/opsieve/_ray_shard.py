"""One shard of `opsieve fuzz --ray`, as it runs on a node.

Ray ships this module's code, so a worker imports neither opsieve nor torch.
"""

import ctypes
import dataclasses
import json
import pathlib
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any

Files = dict[str, bytes]

# What a lost node costs at most, beside the time to notice.
_SECONDS_BETWEEN_UPDATES = 2
_PR_SET_PDEATHSIG = 1


@dataclasses.dataclass
class Update:
    """What has become of the shard's output folder since the last one."""

    changed: Files
    unconfirmed: Files  # All of them.
    seconds: float  # Fuzzed so far, of which the summary knows.
    status: int | None  # Of the program, once it has ended.
    complaint: str


def run(
    words: list[str], paths: list[tuple[str, str]], cwd: str, given: Files, seed: Files
) -> Iterator[Update]:
    """Runs opsieve on a copy of `given` and `seed`.

    `paths` are flags whose values name some of `given` by absolute paths.
    """
    with tempfile.TemporaryDirectory(prefix="opsieve-") as temporary:
        root, out = pathlib.Path(temporary, "root"), pathlib.Path(temporary, "out")
        _unpack(given, root)
        _unpack(seed, out)
        here = root / cwd.lstrip("/")
        here.mkdir(parents=True, exist_ok=True)
        flags = [f"{flag}={root}{path}" for flag, path in paths]
        watch = _Watch(out)
        log = pathlib.Path(temporary, "errors.txt")
        with log.open("wb") as errors:
            process = subprocess.Popen(
                [*_program(), *words, *flags, f"--out={out}"],
                cwd=here,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                preexec_fn=_end_with_parent,  # noqa: PLW1509
            )
        try:
            while (status := _wait(process)) is None:
                yield watch.update(None, "")
            lines = log.read_text(errors="replace").splitlines()
            yield watch.update(status, "".join(lines[-1:]).replace(str(root), ""))
        finally:
            process.kill()
            process.wait()


def _program() -> list[str]:
    native = shutil.which("opsieve")
    return [native] if native else [sys.executable, "-m", "opsieve"]


def _end_with_parent() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _wait(process: subprocess.Popen[bytes]) -> int | None:
    deadline = time.monotonic() + _SECONDS_BETWEEN_UPDATES
    while process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.1)
    return process.returncode


def _unpack(files: Files, folder: pathlib.Path) -> None:
    for name, contents in files.items():
        path = folder / name.lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)


class _Watch:
    def __init__(self, out: pathlib.Path) -> None:
        self.out = out
        self.sent = dict(self._stamps("corpus/*/*/*", "findings/*/*"))
        self.listed: set[str] = set()
        self.seconds = 0.0

    def update(self, status: int | None, complaint: str) -> Update:
        # These two first, so that the findings that they count on are there.
        unconfirmed = self._read([name for name, _ in self._stamps("unconfirmed/*")])
        changed = self._changed("summary.json", "runs.json")
        if "summary.json" in changed:
            self._note(json.loads(changed["summary.json"]))
        changed = (
            self._changed("corpus/*/*/*")
            | self._changed("findings/*/*.bin", "findings/*/diagnosis.json")
            | changed
        )
        return Update(changed, unconfirmed, self.seconds, status, complaint)

    def _note(self, summary: dict[str, Any]) -> None:
        """An earlier finding goes back only once it is known to fail still."""
        self.seconds = summary["seconds"]
        new = {f["id"] for f in summary["findings"] if f["status"] == "new"}
        for name in list(self.sent):
            if name.startswith("findings/") and name.split("/")[1] in new - self.listed:
                del self.sent[name]
        self.listed |= new

    def _stamps(self, *patterns: str) -> Iterator[tuple[str, int]]:
        for pattern in patterns:
            for path in self.out.glob(pattern):
                if path.name.startswith("."):
                    continue
                name = str(path.relative_to(self.out))
                try:
                    # A corpus file never changes.
                    is_input = name.startswith("corpus/")
                    yield name, 0 if is_input else path.stat().st_mtime_ns
                except FileNotFoundError:
                    continue

    def _changed(self, *patterns: str) -> Files:
        stamps = {n: t for n, t in self._stamps(*patterns) if self.sent.get(n) != t}
        files = self._read(list(stamps))
        self.sent |= {name: stamps[name] for name in files}
        return files

    def _read(self, names: list[str]) -> Files:
        files = {}
        for name in names:
            try:
                files[name] = (self.out / name).read_bytes()
            except FileNotFoundError:
                continue
        return files
