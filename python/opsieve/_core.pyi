"""The engine. A mistake raises ValueError."""

from collections.abc import Callable

CASE_FILE: str

def main(argv: list[str]) -> int:
    """Runs the command line, and returns its exit status."""

def check(options: object) -> int:
    """Runs a `_check.Run`, and returns the number of new findings."""

def add_backend(backend: object, define: Callable[[str], str]) -> None:
    """Adds a `Backend`. `define` gives the name of an operator's twin."""

def register_jagged_backends(runner: str) -> None:
    """Adds `jagged` and `strided-nested`. Repros embed the source `runner`."""

def add_subject(subject: object) -> None:
    """Adds a `_subject.Subject`, whose kernel is an operator already."""

def signature_like(case_file: str, own_dtype: bool) -> str:
    """Learns from the case's operator which calls are like the case."""

def arguments_of(signature: str) -> list[tuple[str, bool]]:
    """The name of each argument, and whether it is an Out."""

def schema_of(signature: str) -> str:
    """A schema less its name."""

def twin_of(op: str) -> str:
    """The operator whose generator makes the cases of `op`."""
