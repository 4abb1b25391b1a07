"""Fuzz targets, run as libFuzzer's users and ClusterFuzz run them."""

import itertools
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from fuzzing import BUILD, are_grouped, count, noise, opsieve, parse, run, write_as_afl

BUNDLED = BUILD / "fuzz_targets"
BUGGY = BUILD / "bin/buggy_fuzzer"
SUBJECT = BUILD / "bin/subject_fuzzer"
LOAD_BUGGY = ["--load", BUILD / "lib/libbuggy.so", "--timeout", "1s"]
MAGIC = b"opsieve-choices-1\t"


def seeds_of(target: Path) -> list[bytes]:
    with zipfile.ZipFile(f"{target}_seed_corpus.zip") as seeds:
        return [seeds.read(name) for name in seeds.namelist()]


@pytest.mark.parametrize("backend", ["cpu", "vulkan", "cuda-host"])
def test_every_operator_has_one_target(backend: str, tmp_path: Path) -> None:
    listed = run(
        BUILD / "bin/opsieve", "list", "--json", "--backend", backend, cwd=tmp_path
    )
    covered = [
        op
        for target in BUNDLED.glob(f"{backend.replace('-', '_')}_*_fuzzer")
        for op in {seed.split(b"\t")[2].decode() for seed in seeds_of(target)}
    ]
    assert sorted(covered) == sorted(row["op"] for row in json.loads(listed.stdout))


def test_each_mismatch_has_a_crash_state_of_its_own(tmp_path: Path) -> None:
    states = []
    for op in ["neg", "_softmax", "mm", "sqrt"]:
        first, second = (
            parse(run(BUGGY, f"--op=buggy::{op}", f"-seed={seed}", cwd=tmp_path))
            for seed in (1, 2)
        )
        assert first.crash_type == "ASSERT"
        assert f"cpu/buggy::{op}\n" in first.crash_state
        assert first.crash_state == second.crash_state
        states.append(first.crash_state)
    assert not any(are_grouped(*two) for two in itertools.combinations(states, 2))


def test_two_mismatches_of_one_operator_are_not_grouped(tmp_path: Path) -> None:
    runs = [
        run(SUBJECT, "--op=subject::neg", file, cwd=tmp_path)
        for file in write_as_afl(tmp_path, noise(12))
    ]
    states = {parse(ran).crash_state for ran in runs if ran.returncode != 0}
    by_need = {state.split()[-1]: state for state in states}
    assert not are_grouped(by_need["needs:dtype"], by_need["needs:layout"])


@pytest.mark.parametrize(
    ("op", "crash_type", "symptom"),
    [
        ("neg", "ASSERT", "agreement"),
        ("exp", "Null-dereference READ", "Segmentation fault"),
        ("rsqrt", "Timeout", "did not return"),
    ],
)
def test_a_finding_once_known_stops_no_target(
    op: str, crash_type: str, symptom: str, tmp_path: Path
) -> None:
    fuzz = [BUGGY, f"--op=buggy::{op}", "-seed=1", "-runs=3000"]
    # libFuzzer deadlocks if its timeout comes while a crash is being symbolized.
    limit = ["-timeout=3"] if crash_type == "Timeout" else []
    assert parse(run(*fuzz, *limit, cwd=tmp_path)).crash_type == crash_type
    (file,) = tmp_path.iterdir()
    minimized = opsieve("minimize", file, *LOAD_BUGGY, "--out", "out", cwd=tmp_path)
    assert minimized.returncode == 1
    assert symptom in minimized.stdout

    # One bug may show in several ways, which a short run gathers.
    opsieve("check", *LOAD_BUGGY, "--op", f"buggy::{op}", "--out", "all", cwd=tmp_path)
    again = run(*fuzz, "--known=all/findings", cwd=tmp_path)
    assert count(again, "known failures") > 0
    assert count(again, "valid and judged") > 500


def test_bundled_known_crashes_stop_no_target(tmp_path: Path) -> None:
    fuzz = [BUNDLED / "cpu_patches_fuzzer", "-seed=2", "-runs=2000"]
    ran = run(*fuzz, cwd=tmp_path)
    assert count(ran, "known failures") > 0
    assert count(ran, "more passed over") > 0
    env = {"UBSAN_OPTIONS": "symbolize=0"}
    assert run(*fuzz, "--no-known", "-timeout=3", cwd=tmp_path, env=env).returncode != 0


def test_an_absurd_size_may_exhaust_the_memory(tmp_path: Path) -> None:
    ran = run(SUBJECT, "--op=subject::repeat", "-seed=1", "-runs=300", cwd=tmp_path)
    assert count(ran, "unsupported") > 0


def test_isa_chooses_the_kernels(tmp_path: Path) -> None:
    flags = ["--op=subject::abs", "--property=agreement", "--isa=default"]
    ran = run(SUBJECT, *flags, "-seed=1", "-runs=100", cwd=tmp_path)
    assert count(ran, "valid and judged") > 20


@pytest.mark.parametrize("name", ["cpu_softmax", "vulkan_softmax", "cuda_host_matmul"])
def test_any_bytes_make_a_case(name: str, tmp_path: Path) -> None:
    target = BUNDLED / f"{name}_fuzzer"
    seed = seeds_of(target)[0]
    header = seed[: seed.index(b"\n") + 1]
    inputs = [b"", b"{", b"\0" * 100000, MAGIC + b"\n", header, header[:-1]]
    inputs += [header.replace(b"aten::", b"aten::\xff"), seed[:-5]]
    inputs += noise(100) + [header + tail for tail in noise(100)]
    ran = run(target, *write_as_afl(tmp_path, inputs), cwd=tmp_path)
    assert count(ran, "cases") + count(ran, "more passed over") == len(inputs)
    assert count(ran, "valid and judged") > 0.7 * len(inputs)


def test_replay_fails_on_the_bytes_that_a_target_fails_on(tmp_path: Path) -> None:
    target = [BUGGY, "--op=buggy::neg", "--op=buggy::_softmax"]
    files = write_as_afl(tmp_path, [b"{", MAGIC + b"cpu\t?\t\n", *noise(14)])
    failing = [file for file in files if run(*target, file, cwd=tmp_path).returncode]
    assert 0 < len(failing) < len(files)
    replayed = opsieve("replay", *LOAD_BUGGY, *target[1:], tmp_path, cwd=tmp_path)
    assert [file for file in files if file.name in replayed.stdout] == failing


def test_replay_needs_no_flag_for_a_bundled_targets_bytes(tmp_path: Path) -> None:
    files = write_as_afl(tmp_path, noise(1000))
    ran = run(BUNDLED / "cpu_matmul_fuzzer", "--no-known", *files, cwd=tmp_path)
    file = ran.stdout.rsplit("Running: ", 1)[1].splitlines()[0]
    op = parse(ran).crash_state.split()[-2].removeprefix("cpu/")
    replayed = opsieve("replay", "--no-known", file, cwd=tmp_path)
    assert replayed.returncode == 1
    assert f"{op} on cpu: " in replayed.stdout


def test_an_input_for_another_kernel_is_counted_and_not_run(tmp_path: Path) -> None:
    files = write_as_afl(tmp_path, seeds_of(BUNDLED / "cpu_matmul_fuzzer")[:3])
    ran = run(BUNDLED / "cpu_softmax_fuzzer", *files, cwd=tmp_path)
    assert (count(ran, "cases"), count(ran, "inputs name other")) == (0, 3)


def test_a_corpus_can_be_merged_and_replayed(tmp_path: Path) -> None:
    target = BUNDLED / "vulkan_softmax_fuzzer"
    for folder in ("corpus", "merged"):
        (tmp_path / folder).mkdir()
    assert run(target, "-seed=1", "-runs=500", "corpus", cwd=tmp_path).returncode == 0
    assert run(target, "-merge=1", "merged", "corpus", cwd=tmp_path).returncode == 0
    before, after = (len(list((tmp_path / f).iterdir())) for f in ("corpus", "merged"))
    assert 20 < after < before
    replayed = opsieve("replay", "merged", "--backend", "vulkan", cwd=tmp_path)
    assert replayed.returncode == 0, replayed.stdout


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--dtype=float33", "float33"),
        ("--dtype=int8", "takes only"),
        ("--op=aten::mm", "takes no --op"),
        ("--known=absent.json", "absent.json"),
        ("--dtyp=float32", "--dtyp"),
    ],
)
def test_a_mistake_is_named(flag: str, message: str, tmp_path: Path) -> None:
    ran = run(BUNDLED / "vulkan_softmax_fuzzer", flag, "-runs=1", cwd=tmp_path)
    assert ran.returncode == 2
    assert message in ran.stdout


def test_a_renamed_target_says_so(tmp_path: Path) -> None:
    copy = shutil.copy(BUNDLED / "cpu_softmax_fuzzer", tmp_path / "renamed")
    ran = run(copy, "-runs=1", cwd=tmp_path)
    assert ran.returncode == 2
    assert "none is called renamed" in ran.stdout
