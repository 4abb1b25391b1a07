#!/usr/bin/env python3
"""Makes a folder whose run.py works on a GPU machine that has only pip's torch.

The build must be against the same wheel. docs/reference/devices.md has the commands.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

MOST_BYTES = 64 << 20
# The other machine has its own, which must match its loader and its torch.
THEIRS = re.compile(
    r"/(site|dist)-packages/|/(ld-linux|lib(c|m|dl|rt|pthread|util|resolv)\.so)"
)


def torch_libraries(build: Path) -> Path:
    cache = (build / "CMakeCache.txt").read_text()
    return Path(re.findall(r"LibTorch_CPU_LIBRARY:\w+=(.*)", cache)[0]).parent


def needed_by(binary: Path, torch: Path) -> dict[str, Path]:
    # The toolchain's folder has a LibTorch too.
    environment = os.environ | {"LD_LIBRARY_PATH": str(torch)}
    listing = subprocess.check_output(["ldd", binary], text=True, env=environment)
    if missing := re.findall(r"(\S+) => not found", listing):
        sys.exit(f"{binary} needs {', '.join(missing)}, which cannot be found")
    return {
        name: Path(path)
        for name, path in re.findall(r"(\S+) => (/.*) \(0x", listing)
        if not THEIRS.search(path)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("folder", type=Path, help="a new one")
    args = parser.parse_args()
    build: Path = args.build
    folder: Path = args.folder
    if folder.exists():
        parser.error(f"{folder} exists")
    binaries = [Path("bin/opsieve"), Path("lib/libplanted_cuda.so")]
    sources: dict[Path, Path] = {}
    for binary in binaries:
        if not (build / binary).exists():
            parser.error(f"{build} has no {binary}")
        sources[binary] = build / binary
        for name, path in needed_by(build / binary, torch_libraries(build)).items():
            sources[Path("lib", name)] = path
    if Path("lib/libtorch_cpu.so") in sources:
        parser.error(f"{build} was not built against a pip wheel's torch")

    for target, source in sources.items():
        (folder / target).parent.mkdir(parents=True, exist_ok=True)
        subprocess.check_call(["strip", source, "-o", folder / target])
    shutil.copytree(build / "share", folder / "share")
    shutil.copy(Path(__file__).with_name("run.py"), folder)
    size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    print(f"{folder}: {size / (1 << 20):.1f} MiB")
    if size > MOST_BYTES:
        sys.exit(f"that is more than {MOST_BYTES >> 20} MiB")


if __name__ == "__main__":
    main()
