"""Follows a page's examples as its reader would, in a stand-in for the checkout."""

import os
import pathlib
import re
import subprocess

import pytest
from pages import ROOT, Example

BUILD = pathlib.Path(os.environ["OPSIEVE_BUILD"])

# What the examples name of the checkout, and the libraries that the suite builds
# from examples/.
_FOLDERS = "backends core corpus examples generators kernels opsieve properties"
_LIBRARIES = "cuda_softmax loops narrow_op toy_device"

# Both ./run and opsieve. It builds nothing, and makes every run short and seeded:
# of a flag that is given twice, the last one counts.
_PROGRAM = f"""#!/usr/bin/env bash
short=()
case $1 in
  exec) shift; exec "$@" ;;
  fuzz) short=(--jobs 1 --seed 1 --time 10m --cases 300 --stop-after 1)
    [[ $* =~ --(load|op) ]] || short+=(--op neg --op exp) ;;
  check) short=(--jobs 1 --cases 100) ;;
  replay | minimize | prune) short=(--jobs 1) ;;
esac
[[ $0 == ./run ]] && export OPSIEVE_PROGRAM=$0
exec "{BUILD}/bin/opsieve" "$@" "${{short[@]}}"
"""


def _words(text: str) -> str:
    """Without what may differ from run to run: numbers and spacing."""
    return " ".join(re.sub(r"\d+(?:[.,]\d+)*", "0", text).split())


def _unindented(text: str) -> str:
    return "".join(f"\n{line.strip()}" for line in text.splitlines()) + "\n"


class Reader:
    def __init__(self, folder: pathlib.Path) -> None:
        self.folder = folder
        self.output = ""  # Of the latest command.
        self.unused: list[str] = []  # Saved files that no command has named.
        links = {name: ROOT / name for name in _FOLDERS.split()}
        links |= {f"lib{n}.so": BUILD / f"lib/lib{n}.so" for n in _LIBRARIES.split()}
        links |= {"build/lib": BUILD / "lib", "build/run-release": BUILD}
        for name in "build", "bin":
            (folder / name).mkdir()
        for name, target in links.items():
            (folder / name).symlink_to(target)
        for name in "run", "bin/opsieve":
            (folder / name).write_text(_PROGRAM)
            (folder / name).chmod(0o755)

    def follow(self, example: Example) -> None:
        marks, text = example.marks, example.text
        status = int(marks.get("exits with", 0))
        if "not run" in marks:
            pytest.skip(marks["not run"])
        elif "from" in marks:
            source = (ROOT / marks["from"]).read_text()
            assert _unindented(text) in _unindented(source), "the file differs"
        elif "file" in marks:
            (self.folder / marks["file"]).write_text(text)
            self.unused.append(marks["file"])
        elif "output" in marks:
            self._compare_output(text)
        elif example.language == "sh":
            self._run(text, status)
        elif example.language == "python":
            (self.folder / "example.py").write_text(text)
            self._run("python example.py", status)
        elif example.language == "json":
            (self.folder / "example.json").write_text(text)
            self._run("opsieve replay example.json", status)
        else:
            pytest.fail(f'a block of "{example.language}" needs a mark: see pages.py')

    def _run(self, command: str, status: int) -> None:
        ran = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", command],
            cwd=self.folder,
            env={**os.environ, "PATH": f"{self.folder}/bin:{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=600,
            check=False,
        )
        self.output = ran.stdout
        words = command.split()
        # --import names a file without its suffix.
        self.unused = [
            name
            for name in self.unused
            if name not in words and name.removesuffix(".py") not in words
        ]
        assert ran.returncode == status, f"{command}\n{ran.stdout}"

    def _compare_output(self, expected: str) -> None:
        rest = _words(self.output)
        for line in filter(None, map(_words, expected.splitlines())):
            assert line in rest, f"{line}\nis not in its place in:\n{self.output}"
            rest = rest.partition(line)[2]
