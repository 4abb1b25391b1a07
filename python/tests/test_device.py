"""`check` on the example device, in an interpreter that it may change for good."""

import pathlib
import subprocess
import sys

import pytest

import opsieve

TESTS = pathlib.Path(__file__).parent


def passes_under_pytest(body):
    pathlib.Path("test_mine.py").write_text(
        f"import sys; sys.path.append({str(TESTS)!r})\n"
        "import opsieve, pytest, torch, toy\n"
        f"def test_mine():\n{body}"
    )
    words = [sys.executable, "-m", "pytest", "-q", "test_mine.py"]
    ran = subprocess.run(words, capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stdout + ran.stderr


def test_functions_operators_and_modules_run_on_a_device():
    passes_under_pytest("""
    on_toy = dict(like="relu", backend="toy", domain="dtype=float32", cases=30)
    with pytest.raises(opsieve.KernelFailure, match="on toy: agreement: 1 of 1"):
        opsieve.check(toy.relu_that_leaks, **on_toy)

    summary = opsieve.check(toy.relu, **on_toy)
    assert (summary.cases, summary.unsupported) == (30, 0)

    # Nothing here leads to the module that has the device.
    summary = opsieve.check(
        torch.nn.Linear(4, 5).to("toy"),
        reference=torch.nn.Linear(4, 5),
        examples=[torch.ones(3, 4).to("toy")],
        cases=30,
    )
    assert "on toy" in summary.report and summary.unsupported == 0
""")


def test_a_lambda_cannot_go_to_a_device():
    with pytest.raises(opsieve.SetupError, match="at the top of a module"):
        opsieve.check(lambda x: x, like="relu", backend="cuda")
