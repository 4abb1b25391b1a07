"""Holds each #include of the given files to the layers of docs/architecture.md.

The paths are relative to the root of the repository, where it must run.
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# The libraries that only some folders may use, by how their headers' paths start.
LIBRARIES = {
    "LibTorch": ("ATen/", "c10/", "torch/"),
    "Vulkan": ("vulkan/", "vk_mem_alloc", "shaderc/", "spirv"),
    "CUDA": ("cuda",),
    "Python": ("Python.h", "pybind11/"),
    "RapidCheck": ("rapidcheck",),
    "GoogleTest": ("gtest/", "gmock/"),
}

VERSION = "opsieve/version.h"
BELOW_ENGINE = "core/ generators/ kernels/ backends/ properties/ subjects/ opsieve/"
WITH_ENGINE = f"{BELOW_ENGINE} engine/"

# What a file may include besides its own folder. The longest match is its row.
LAYERS = {
    "core/": "",
    "generators/": f"core/ {VERSION}",
    "kernels/": "Vulkan CUDA",
    # These stand in for LibTorch's CUDA headers, in users' sources.
    "kernels/cuda/host/include/": "CUDA LibTorch",
    "backends/": f"core/ kernels/ {VERSION} LibTorch Vulkan",
    "properties/": "core/ backends/",
    "subjects/": f"{BELOW_ENGINE} LibTorch",
    "engine/": f"{BELOW_ENGINE} RapidCheck",
    "cli/": WITH_ENGINE,
    "testing/": f"{WITH_ENGINE} RapidCheck GoogleTest LibTorch",
    "python/": f"{WITH_ENGINE} cli/ Python LibTorch",
    "fuzz_targets/": f"{WITH_ENGINE} cli/",
    # The stable headers must stand without the others.
    "opsieve/": "LibTorch RapidCheck GoogleTest",
    "opsieve/plugin.h": "core/ generators/ backends/ properties/",
    "plugins/": "opsieve/ core/ generators/ backends/ properties/ Python",
    "examples/": "opsieve/ LibTorch CUDA RapidCheck GoogleTest",
    "corpus/": "LibTorch",
    "bench/": f"{WITH_ENGINE} LibTorch",
    "tests/": f"{WITH_ENGINE} cli/ examples/ {' '.join(LIBRARIES)}",
}

INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')


def source_of(header: str, quoted: bool, file: Path) -> str | None:
    """The header's path in the repository, or its library. None if anyone may use it."""
    if quoted and (file.parent / header).is_file():
        return os.path.normpath(file.parent / header)
    path = os.path.normpath(header)
    if "/" in path and Path(path.partition("/")[0]).is_dir():
        return path
    return next((k for k, starts in LIBRARIES.items() if path.startswith(starts)), None)


def violations(name: str) -> Iterator[str]:
    row = max(filter(name.startswith, LAYERS), key=len, default=None)
    if row is None:
        yield f"{name}: its folder has no row in toolchain/layers.py"
        return
    allowed = (row, *LAYERS[row].split())
    file = Path(name)
    for number, line in enumerate(file.read_text(errors="replace").splitlines(), 1):
        if match := INCLUDE.match(line):
            source = source_of(match[2], match[1] == '"', file)
            if source and not source.startswith(allowed):
                yield f"{name}:{number}: {row} may not include {source}"


def main(names: list[str]) -> int:
    found = [violation for name in names for violation in violations(name)]
    sys.stderr.writelines(f"{violation}\n" for violation in found)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
