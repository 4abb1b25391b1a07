"""Copies the toolchain's libraries that a wheel needs into it.

Each gets a name of its own. Otherwise the loader would take a namesake that
torch has loaded already.
"""

import pathlib
import re
import shutil
import subprocess
import sys
import tempfile

# A process must have one unwinder, so this one is the system's.
SHARED_WITH_SYSTEM = "libgcc_s.so.1"
SUPPLEMENT = "libstdc++-opsieve.so.6"
# The last versions in GCC 12's libstdc++, which the system must have.
SYSTEM_HAS = {"GLIBCXX": [3, 4, 30], "CXXABI": [1, 3, 13]}


def run(*words: str | pathlib.Path) -> str:
    return subprocess.check_output(words, text=True)


def bundle(patchelf: str, toolchain: pathlib.Path, package: pathlib.Path) -> None:
    pending = list(package.rglob("*.so"))
    while pending:
        library = pending.pop()
        for needed in run(patchelf, "--print-needed", library).split():
            if needed == SHARED_WITH_SYSTEM or not (toolchain / needed).exists():
                continue
            copy = package / "lib" / needed.replace(".so", "-opsieve.so", 1)
            if not copy.exists() and copy.name != SUPPLEMENT:
                shutil.copy(toolchain / needed, copy)
                run(patchelf, "--set-soname", copy.name, copy)
                pending.append(copy)
            run(patchelf, "--replace-needed", needed, copy.name, library)
        root = "$ORIGIN" if library.parent == package else "$ORIGIN/.."
        run(patchelf, "--set-rpath", f"{root}/lib:{root}/../torch/lib", library)


def supplement(patchelf: str, nm: str, compiler: str, package: pathlib.Path) -> None:
    """Two whole copies of libstdc++ corrupt each other, so this has just the few
    functions that the system's may lack."""
    libraries = [*package.rglob("*.so"), *package.rglob("*.so.[0-9]*")]
    symbols = run(nm, "-D", "--undefined-only", *libraries)
    newer: dict[str, set[str]] = {}
    for name, family, number in re.findall(r"(\S+)@(GLIBCXX|CXXABI)_([\d.]+)", symbols):
        names = newer.setdefault(f"{family}_{number}", set())
        if [int(part) for part in number.split(".")] > SYSTEM_HAS[family]:
            names.add(name)
    library = package / "lib" / SUPPLEMENT
    with tempfile.NamedTemporaryFile("w") as script:
        for version, names in newer.items():
            print(version, "{", *(f"{name};" for name in names), "};", file=script)
        print("OPSIEVE { local: *; };", file=script, flush=True)
        wanted = [f"-Wl,-u,{name}" for names in newer.values() for name in names]
        link = f"-Wl,--gc-sections,-soname,{SUPPLEMENT},--version-script,{script.name}"
        run(compiler, "-shared", "-static-libstdc++", *wanted, link, "-o", library)
    run(patchelf, "--remove-rpath", library)
    run(patchelf, "--add-needed", "libstdc++.so.6", library)


def main(patchelf: str, nm: str, toolchain: str, package: str) -> None:
    bundle(patchelf, pathlib.Path(toolchain) / "lib", pathlib.Path(package))
    supplement(patchelf, nm, f"{toolchain}/bin/clang++", pathlib.Path(package))


if __name__ == "__main__":
    main(*sys.argv[1:])
