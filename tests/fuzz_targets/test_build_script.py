"""Runs build.sh as OSS-Fuzz's image does, and its targets as its machines do."""

import os
import re
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path

import pytest
from fuzzing import BUILD, SOURCE, count, parse, run

CXXFLAGS = (
    "-O1 -fno-omit-frame-pointer -gline-tables-only"
    " -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"
    " -fsanitize=address -fsanitize-address-use-after-scope"
    " -fsanitize=fuzzer-no-link -stdlib=libc++"
)
ASAN_OPTIONS = "allocator_may_return_null=1:detect_leaks=1:handle_abort=1"
LIMITS = ["-rss_limit_mb=2560", "-timeout=25"]
C_LIBRARY = re.compile(r"/(lib(c|m|dl|rt|pthread|util|resolv|nss_\w+)\.so|ld-linux)")


def contents(folder: Path) -> dict[Path, int]:
    return {file: file.stat().st_mtime_ns for file in folder.rglob("*")}


@pytest.fixture(scope="module")
def out(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    root = tmp_path_factory.mktemp("oss-fuzz")
    for name in ("out", "work"):
        (root / name).mkdir()
    variables = {
        "SRC": str(SOURCE.parent),
        "OUT": str(root / "out"),
        "WORK": str(root / "work"),
        "SANITIZER": "address",
        "CXXFLAGS": CXXFLAGS,
        "LIB_FUZZING_ENGINE": "-fsanitize=fuzzer",
    }
    script = "fuzz_targets/oss-fuzz/build.sh"
    built = run("bash", "-eux", script, cwd=SOURCE, env=os.environ | variables)
    assert built.returncode == 0, built.stdout
    shutil.rmtree(root / "work")
    moved = (root / "out").rename(root / "moved")
    before = contents(moved)
    yield moved
    assert contents(moved) == before, "a target wrote to $OUT"
    shutil.rmtree(root)


def test_each_target_passes_the_build_check(out: Path, tmp_path: Path) -> None:
    programs = [f for f in out.iterdir() if f.is_file() and os.access(f, os.X_OK)]
    names = {file.name for file in (BUILD / "fuzz_targets").glob("*_fuzzer")}
    assert {program.name for program in programs} == names != set()
    broken = {}
    for program in programs:
        ran = run(program, "--", "-seed=1337", "-runs=4", *LIMITS, cwd=tmp_path, env={})
        if "Done 4 runs" not in ran.stdout or count(ran, "cases") == 0:
            broken[program.name] = ran.stdout
        assert "max_len" in Path(f"{program}.options").read_text()
        assert zipfile.ZipFile(f"{program}_seed_corpus.zip").namelist()
    assert list(broken) == [], "\n".join(broken.values())


@pytest.mark.parametrize("name", ["cpu_matmul", "vulkan_softmax", "cuda_host_softmax"])
def test_a_target_needs_only_out(name: str, out: Path, tmp_path: Path) -> None:
    zipfile.ZipFile(out / f"{name}_fuzzer_seed_corpus.zip").extractall(tmp_path / "in")
    env = {"LD_DEBUG": "libs", "ASAN_OPTIONS": ASAN_OPTIONS}
    target = out / f"{name}_fuzzer"
    ran = run(target, "-seed=1", "-runs=500", *LIMITS, "in", cwd=tmp_path, env=env)
    assert count(ran, "valid and judged") > 250
    loaded = re.findall(r"calling init: (/.*)", ran.stdout)
    needed = "libmkl_vml_|libmkl_(def|mc3|avx)" if "cpu" in name else "libtorch_cpu"
    assert re.search(needed, " ".join(loaded))
    own = [file for file in loaded if file.startswith(str(out))]
    assert any("libvulkan_lvp" in file for file in own) == ("vulkan" in name)
    # The machine may have Vulkan drivers too, which bring their own libraries.
    elsewhere = [f for f in loaded if f not in own and not C_LIBRARY.search(f)]
    assert [f for f in elsewhere if "vulkan" not in name or "/usr/" not in f] == []


def test_the_kernels_are_instrumented(out: Path, tmp_path: Path) -> None:
    for name in ("opsieve_kernels", "opsieve_cuda_host_kernels"):
        assert b"__asan_report_load" in (out / f"lib/lib{name}.so").read_bytes()
    ran = run(out / "cuda_host_matmul_fuzzer", "-seed=1", "-runs=50", cwd=tmp_path)
    assert int(re.findall(r"DONE +cov: (\d+)", ran.stdout)[0]) > 100


def test_a_mismatch_keeps_its_crash_state_under_asan(out: Path, tmp_path: Path) -> None:
    fuzz = [out / "cpu_ranges_fuzzer", "--no-known", "-seed=1", "-runs=100000"]
    crash = parse(run(*fuzz, cwd=tmp_path, env={"ASAN_OPTIONS": ASAN_OPTIONS}))
    assert crash.crash_type == "ASSERT"
    assert re.fullmatch(
        r".* FuzzerHash=.*\ncpu/aten::.*\nneeds:.*\n", crash.crash_state
    )
