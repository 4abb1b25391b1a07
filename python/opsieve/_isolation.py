"""Runs a function in a process of its own."""

import concurrent.futures
import ctypes
import faulthandler
import multiprocessing
import multiprocessing.connection
import signal
import warnings
from collections.abc import Callable
from typing import Any, TypeVar

from opsieve._errors import SetupError

T = TypeVar("T")

_PR_SET_PDEATHSIG = 1


def isolated(function: Callable[[], T], what: str, fresh: bool = False) -> T:
    """Forks, or with `fresh` starts a new interpreter and pickles the function."""
    context: Any = multiprocessing.get_context("spawn" if fresh else "fork")
    reader, writer = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(function, writer))
    with reader:
        with writer, warnings.catch_warnings():
            # The child leaves the locks of other threads' libraries alone.
            warnings.filterwarnings("ignore", ".*fork", DeprecationWarning)
            process.start()
        try:
            result: T
            result, failure = reader.recv()
        except EOFError:
            process.join()
            raise SetupError(f"{what} ended with status {process.exitcode}") from None
        finally:
            process.kill()
            process.join()
    if failure is not None:
        raise SetupError(failure)
    return result


def _serve(
    function: Callable[[], Any], writer: "multiprocessing.connection.Connection"
) -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    faulthandler.disable()
    # A new thread has none of the caller's modes, such as autocast or no_grad,
    # and no OpenMP pool that the fork has emptied.
    with concurrent.futures.ThreadPoolExecutor(1) as thread:
        try:
            writer.send((thread.submit(function).result(), None))
        except ValueError as error:
            writer.send((None, str(error)))
