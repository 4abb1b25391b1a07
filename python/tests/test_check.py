import ctypes
import json
import os
import pathlib
import subprocess
import sys
import time

import pytest
import torch

import kernels
import opsieve

SOFTMAX = "aten::_softmax(dim=-1)"
FLOAT = "dtype=float32"


def failure_of(kernel, **options):
    with pytest.raises(opsieve.KernelFailure) as raised:
        opsieve.check(kernel, **{"cases": 300, "domain": FLOAT} | options)
    return raised.value


def first_case(failure):
    folder = pathlib.Path(failure.findings[0]["folder"])
    return json.loads((folder / "case.json").read_text())


def test_a_right_kernel_passes():
    summary = opsieve.check(kernels.softmax, like="aten::_softmax")
    assert summary.cases == 1000
    assert summary.unsupported + summary.inconclusive < 150


def test_a_wrong_kernel_is_shrunk_and_its_repro_needs_no_opsieve(run_python):
    failure = failure_of(kernels.softmax_without_max, like=SOFTMAX)
    assert len(first_case(failure)["args"]["self"]["values"]) == 1
    ran = run_python(failure.findings[0]["folder"] + "/repro.py")
    assert "AssertionError: at" in ran.stderr


@pytest.mark.parametrize(
    ("kernel", "words"),
    [
        (lambda x: torch.zeros_like(x), "is wrong"),
        (lambda x: torch.empty(x.shape), "unwritten"),
        (lambda x: x.neg_().clone(), "changed"),
        (lambda x: ctypes.string_at(0) if x.numel() > 2 else -x, "Segmentation fault"),
        (lambda x: os._exit(3) if x.numel() > 2 else -x, "status 3"),
        (lambda x: {}["key"] if x.numel() > 2 else -x, "KeyError: 'key'"),
    ],
)
def test_each_kind_of_fault_fails_the_check(kernel, words):
    domain = f"{FLOAT}, layout=contiguous"
    assert words in str(failure_of(kernel, like="aten::neg", domain=domain, cases=60))


def test_a_hang_is_a_finding():
    def kernel(x):
        time.sleep(1000 * (x.dim() == 0))
        return -x

    failure = failure_of(kernel, like="aten::neg", timeout=0.3, cases=40)
    assert "did not return" in str(failure)


def test_a_slow_import_is_no_hang():
    pathlib.Path("slow_to_load.py").write_text("import time; time.sleep(2)")

    def kernel(x):
        import slow_to_load  # noqa: F401

        return -x

    opsieve.check(kernel, like="aten::neg", domain=FLOAT, timeout=1, cases=20)


def test_parameters_bind_by_name_then_position_and_keep_other_defaults():
    def kernel(a, b, BLOCK=128, *, alpha=1.0):
        assert BLOCK == 128
        return torch.add(a, b, alpha=alpha)

    opsieve.check(kernel, like="aten::add.Tensor", domain=FLOAT, cases=100)


def test_a_signature_with_an_out(run_python):
    options = {
        "reference": kernels.silu_and_mul,
        "signature": "out: Out[*b, d], x: [*b, 2*d] where d >= 1",
    }
    right = lambda out, x: out.copy_(kernels.silu_and_mul(x))
    opsieve.check(right, cases=200, **options)
    failure = failure_of(kernels.silu_and_mul_swapped, **options)
    assert len(first_case(failure)["args"]["x"]["values"]) == 2
    ran = run_python(failure.findings[0]["folder"] + "/repro.py")
    assert "AssertionError: at" in ran.stderr


def test_examples_are_scaled_down_within_what_the_reference_takes():
    def reference(x, index, shape, mode):
        assert mode == "log"
        return kernels.silu_and_mul(x.log())[index].reshape(shape)

    example = torch.rand(500, 1024) + 1, torch.tensor([499, 0, 7, 7, 3, 9]), (6, -1)
    examples = [opsieve.Example(*example, mode="log")]
    summary = opsieve.check(
        reference, reference=reference, examples=examples, cases=200
    )
    assert "arg0: [n0, 2*n1] in [0.015625, 64]" in summary.report
    assert "arg1: [n2] int64 in [0, (n0) - 1]" in summary.report
    assert "arg2: int = n2" in summary.report
    assert summary.unsupported < 10

    def wrong(x, index, shape, mode):
        return reference(x, index.clamp(max=1), shape, mode)

    failure = failure_of(wrong, reference=reference, examples=examples)
    assert len(first_case(failure)["args"]["arg0"]["values"]) <= 6


class Linear(torch.nn.Module):
    def __init__(self, most_rows):
        super().__init__()
        self.w = torch.nn.Parameter(torch.zeros(3, 16))
        self.b = torch.nn.Parameter(torch.zeros(3))
        self.most_rows = most_rows

    def forward(self, x):
        y = x @ self.w.T
        y[: self.most_rows] += self.b
        return y


def test_modules_get_the_weights_of_their_reference():
    torch.manual_seed(0)
    options = {"reference": torch.nn.Linear(16, 3), "examples": [torch.randn(4096, 16)]}
    right = Linear(most_rows=None)
    opsieve.check(right, cases=200, **options)
    assert not right.w.any()
    failure = failure_of(Linear(most_rows=4), **options)
    assert first_case(failure)["args"]["arg0"]["sizes"] == [5, 16]


def test_a_custom_operator_has_its_backward_checked():
    @torch.library.custom_op("tests::sin", mutates_args=())
    def sin(x: torch.Tensor) -> torch.Tensor:
        return x.sin()

    sin.register_autograd(lambda ctx, grad: grad)
    failure = failure_of(sin, like="aten::sin", domain="dtype=float64")
    assert [finding["property"] for finding in failure.findings] == ["gradient"]


def test_it_works_after_the_caller_has_used_threads():
    torch.set_num_threads(2)
    torch.ones(1 << 20).exp().sum()
    with torch.inference_mode():
        opsieve.check(lambda x: x.exp(), like="aten::exp", domain=FLOAT, cases=500)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "give like="),
        ({"like": "aten::no_such"}, "unknown operator"),
        ({"like": "aten::_softmax"}, "does not take int dim"),
        ({"like": "aten::neg", "domain": "dtype=float"}, "float32"),
        ({"reference": torch.neg, "signature": "x: [n"}, "column 6"),
        ({"reference": torch.neg, "signature": "x: [n], y: [n]"}, "cannot be called"),
        ({"reference": torch.det, "examples": [torch.ones(2)]}, "fails on its example"),
    ],
)
def test_mistakes_are_named(options, words):
    with pytest.raises(opsieve.SetupError, match=words):
        opsieve.check(lambda x: -x, **options)


def test_a_crash_fails_one_test_of_pytest_and_the_command_replays_it():
    pathlib.Path("test_mine.py").write_text(
        "import os, opsieve\n"
        "def test_crash():\n"
        "    kernel = lambda x: os.abort() if x.numel() > 1 else -x\n"
        "    opsieve.check(kernel, like='aten::neg', cases=30)\n"
        "def test_next(): pass\n"
    )
    options = {"capture_output": True, "text": True}
    first = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], check=False, **options
    )
    assert "1 failed, 1 passed" in first.stdout
    command = first.stdout.partition("Replay: ")[2].splitlines()[0]
    again = subprocess.run(command, shell=True, check=False, **options)
    assert "1 case" in again.stdout and "Aborted" in again.stdout
