import importlib.util
import json
import pathlib
import subprocess
import sys

import pytest
import torch._dynamo  # noqa: F401 (once, for all forks)

import opsieve


def assert_all_checked(ran):
    assert ran.status == 0, ran.text
    for op in ran.summary["ops"]:
        assert op["unsupported"] < op["cases"], op


def test_the_native_binary_hands_over():
    words = ["opsieve", "check", "--backend", "decomp", "--op", "silu", "--cases", "20"]
    ran = subprocess.run(words, capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "1 operator on decomp (torch._decomp" in ran.stdout


@pytest.mark.parametrize("backend", ["refs", "decomp", "fake", "meta"])
def test_right_operators_pass(opsieve_main, backend):
    ops = ["--op", "amax", "--op", "tanh", "--dtype", "float32"]
    assert_all_checked(opsieve_main("check", "--backend", backend, *ops, "--cases", 60))


def test_a_planted_decomposition_is_found(opsieve_main):
    pathlib.Path("planted.py").write_text(
        "import torch\n"
        "table = torch._decomp.decomposition_table\n"
        "table[torch.ops.aten.amax.default] = lambda x, dim=(), keepdim=False: (\n"
        "    x.clamp(min=0).amax([d for d in dim if d < x.dim()], keepdim))\n"
    )
    words = "--import planted --backend decomp --op amax --dtype float32"
    ran = opsieve_main("check", *words.split(), "--cases", 300, "--no-known")
    assert {f["property"] for f in ran.findings} >= {"agreement", "errors"}


@pytest.mark.parametrize(
    ("fake", "words"),
    [
        ("x.new_empty(x.shape[1:])", "has sizes"),
        ("x.new_empty(x.shape, dtype=torch.float64)", "has dtype"),
        ("torch.empty_like(x)", "has strides"),
        ("x.new_empty(x.shape) if x.numel() else 1 / 0", "ZeroDivisionError"),
    ],
)
def test_the_fake_kernel_of_a_custom_operator_is_checked(opsieve_main, fake, words):
    pathlib.Path("mine.py").write_text(
        "import torch\n"
        "@torch.library.custom_op('mine::neg', mutates_args=())\n"
        "def neg(x: torch.Tensor) -> torch.Tensor:\n"
        "    return x.neg().contiguous()\n"
        f"neg.register_fake(lambda x: {fake})\n"
    )
    words_ = "--import mine --backend fake --like aten::neg --dtype float32 --cases 60"
    ran = opsieve_main("check", *words_.split())
    assert ran.status == 1 and words in ran.text
    assert {f["property"] for f in ran.findings} == {"meta"}


def test_a_module_may_add_a_back_end(opsieve_main):
    pathlib.Path("mine.py").write_text(
        "import torch, opsieve\n"
        "opsieve.register_backend(opsieve.Backend(\n"
        "    name='rounding', description='', run=lambda op, x: op(x.round()),\n"
        "    implements=lambda op: op is torch.ops.aten.exp.default))\n"
    )
    ran = opsieve_main("check", "--import", "mine", "--dtype", "float32", "--cases", 50)
    assert "aten::exp on rounding: agreement" in ran.text


def test_a_module_may_add_a_subject(opsieve_main):
    pathlib.Path("mine.py").write_text(
        "import opsieve\nopsieve.register(lambda x: x.abs(), like='aten::relu')\n"
    )
    ran = opsieve_main("fuzz", "--import", "mine", "--dtype", "float32", "--cases", 200)
    assert ran.status == 1 and "replay --import mine" in ran.text


def test_a_module_that_fails_is_named(opsieve_main):
    pathlib.Path("mine.py").write_text("1 / 0")
    ran = opsieve_main("check", "--import", "mine")
    assert ran.status == 2 and "cannot import mine: ZeroDivisionError" in ran.text


def test_a_missing_extra_is_named(opsieve_main, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    ran = opsieve_main("check", "--backend", "onnx")
    assert ran.status == 2 and "pip install" in ran.text and "onnxruntime" in ran.text


def test_onnx_runs_operators_outside_aten(opsieve_main):
    ops = ["--op", "prims::var", "--op", "tanh"]
    # PyPI's torchvision does not load with conda-forge's torch.
    if importlib.util.find_spec("torchvision"):
        ops += ["--op", "torchvision::nms"]
    words = ["--backend", "onnx", "--dtype", "float32", "--cases", 8]
    assert_all_checked(opsieve_main("check", *ops, *words))


def test_fuzz_gives_each_export_many_values(opsieve_main):
    pathlib.Path("counted.py").write_text(
        "from opsieve.backends.onnx import onnx\n"
        "export = onnx._export\n"
        "def counted(*args):\n"
        "    with open('exports', 'a') as file:\n"
        "        file.write('.')\n"
        "    return export(*args)\n"
        "onnx._export = counted\n"
    )
    words = "--import counted --backend onnx --op neg --dtype float32 --cases 200"
    ran = opsieve_main("fuzz", *words.split(), "--domain", "size=2..4", "--seed", 1)
    assert ran.status == 0, ran.text
    assert ran.summary["cases"] > 4 * len(pathlib.Path("exports").read_text())


def test_onnx_takes_the_exporters_later_steps(opsieve_main):
    # These need a newer opset than torchlib's, have no node, and return a number.
    ops = ["--op", "gelu", "--op", "t", "--op", "_local_scalar_dense"]
    words = ["--backend", "onnx", "--dtype", "float32", "--cases", 4]
    assert_all_checked(opsieve_main("check", *ops, *words))


@pytest.mark.parametrize("backend", ["fake", "meta"])
def test_views_keep_their_conj_and_neg_bits(opsieve_main, backend):
    x = {"dtype": "complex64", "sizes": [2], "strides": [2], "values": [0, 1]}
    cases = [
        {"version": 1, "op": "aten::t", "args": {"self": x | {bit: True}}}
        for bit in ("conj", "neg")
    ]
    pathlib.Path("cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    assert_all_checked(opsieve_main("replay", "cases.jsonl", "--backend", backend))


def test_inductor_compiles_and_runs(opsieve_main):
    words = "--backend inductor --op tanh --dtype float32 --cases 2 --domain size=2..9"
    assert_all_checked(opsieve_main("check", *words.split()))


def test_another_torch_is_refused_with_the_remedy(monkeypatch):
    monkeypatch.setattr("torch.__version__", "2.0.1+cpu")
    with pytest.raises(ImportError, match="this is torch 2.0.1.*pip install"):
        importlib.reload(opsieve)
