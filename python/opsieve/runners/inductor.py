"""Runs an operator under torch.compile."""

import functools
from typing import Any

import torch
from torch._dynamo import exc
from torch._inductor.cpp_builder import CppBuilder
from torch.utils import _pytree as pytree

# conda-forge's clang has linker flags built in, so it would link a precompiled header.
_command_line = CppBuilder.get_command_line
CppBuilder.get_command_line = lambda self: _command_line(self).replace(
    " -x c++-header ", " -c -x c++-header "
)


@functools.cache
def _compiled(op: Any) -> Any:
    def function(args: Any, kwargs: Any) -> Any:
        return op(*args, **kwargs)

    options = {"compile_threads": 1}
    return torch.compile(function, fullgraph=True, dynamic=False, options=options)


_last_call: list[Any] = [None]


def run(op: Any, *args: Any, **kwargs: Any) -> Any:
    call = op, pytree.tree_map_only(torch.Tensor, _geometry, (args, kwargs))
    # No call may run code that was made for another.
    if _last_call[0] != repr(call):
        _last_call[0] = repr(call)
        torch._dynamo.reset()
    try:
        return _compiled(op)(args, kwargs)
    except (exc.Unsupported, exc.UserError) as error:
        raise NotImplementedError(f"it cannot be traced: {error}") from error
    except exc.BackendCompilerFailed as error:
        # Its own first line says only that something was raised.
        raise error.inner_exception from None


def _geometry(x: torch.Tensor) -> Any:
    return x.dtype, x.shape, x.stride(), x.storage_offset()
