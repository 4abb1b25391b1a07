"""torch.compile, for the CPU."""

from typing import Any

import torch
from torch._inductor import cpp_builder, cpu_vec_isa, exc, lowering, utils

from opsieve import Backend, SetupError, register_backend
from opsieve.runners import inductor


def _warm_up() -> None:
    """A process's first compilations take seconds more, which its forks are spared.

    And a compiler that does not work would make every case look like a finding.
    """
    try:
        cpu_vec_isa.pick_vec_isa()
        # Scalar and vectorised code have a precompiled header each. Code from the
        # cache on disk would need neither.
        with utils.fresh_cache():
            for size in (1, 64):
                inductor.run(torch.ops.aten.neg.default, torch.zeros(size))
    except (exc.InductorError, exc.InvalidCxxCompiler) as error:
        reason = str(error).rpartition("Output:")[2].strip().partition("\n")[0]
        raise SetupError(
            "back end inductor needs a C++ compiler with OpenMP (apt install g++, or "
            f"set CXX): {reason}"
        ) from None


def _implements(op: Any) -> bool:
    # These would compare the eager kernel with itself.
    is_fallback = hasattr(lowering.lowerings.get(op), "_is_fallback_handler")
    return not is_fallback or op in lowering.decompositions


_warm_up()
register_backend(
    Backend(
        name="inductor",
        description=f"PyTorch {torch.__version__}, {cpp_builder.get_cpp_compiler()}, "
        f"{cpu_vec_isa.pick_vec_isa()}",
        run=inductor.run,
        implements=_implements,
        properties=["agreement", "memory"],
        cases=["result"],
        narrow_intermediates=True,
        slow=True,
    )
)
