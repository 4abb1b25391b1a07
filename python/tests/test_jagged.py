import json
import pathlib

import pytest

# Each fork would import these again.
from repros import fails

# Three components, of lengths 2, 1 and 3.
RAGGED = {
    "dtype": "float32",
    "sizes": [6, 2],
    "fill": {"regime": "positive", "seed": 1},
    "jagged": {"offsets": [0, 2, 3, 6], "cached_lengths": True},
}
LEAF = RAGGED | {"requires_grad": True}
MATRIX = {"dtype": "float32", "sizes": [3, 2], "fill": {"regime": "uniform", "seed": 2}}

PLANT = """
import torch
from torch.nested._internal import ops
aten, nest = torch.ops.aten, torch.nested.as_nested_tensor
right = ops.JAGGED_OPS_TABLE.get(aten.{op})
like = lambda x, values: ops.NestedTensor(values, **ops.extract_kwargs(x))
ops.JAGGED_OPS_TABLE[aten.{op}] = lambda x, *args, **kwargs: {wrong}
"""


def plant(op, wrong):
    pathlib.Path("planted.py").write_text(PLANT.format(op=op, wrong=wrong))
    return ["--import", "planted"]


def write_case(op, args, **more):
    case = {"version": 1, "op": f"aten::{op}", "backend": "jagged", "args": args}
    pathlib.Path("case.json").write_text(json.dumps(case | more))
    return "case.json"


@pytest.mark.parametrize("backend", ["jagged", "strided-nested"])
def test_pytorch_has_no_finding_but_the_known_ones(opsieve_main, backend):
    ops = "neg mul.Tensor chunk select.int unsqueeze matmul linear to_padded_tensor"
    ops += " view reshape_as cat"
    words = [word for op in ops.split() for word in ("--op", op)]
    ran = opsieve_main("check", "--backend", backend, *words, "--cases", 60)
    assert ran.status == 0, ran.text
    for op in ran.summary["ops"]:
        assert op["unsupported"] < op["cases"], op


@pytest.mark.parametrize(
    ("op", "args", "planted", "wrong", "kind"),
    [
        (
            "sum.dim_IntList",
            {"self": RAGGED, "dim": [1]},
            "sum.dim_IntList",
            "x.to_padded_tensor(1e-3).sum(1)",
            "agreement values",
        ),
        (
            "sum.dim_IntList",
            {"self": RAGGED, "dim": [0, 1], "keepdim": True},
            "sum.dim_IntList",
            "x._values.sum(0, True)",
            "agreement shape",
        ),
        (
            "argmax",
            {"self": RAGGED, "dim": 1},
            "argmax.default",
            "x.to_padded_tensor(9.0).argmax(1)",
            "agreement invariant",
        ),
        (
            "chunk",
            {"self": RAGGED, "chunks": 3, "dim": 0},
            "chunk.default",
            "right(x, *args)[::-1]",
            "agreement shape",
        ),
        (
            "cat",
            {"tensors": {"tensors": [RAGGED, LEAF | {"sizes": [6, 3]}]}, "dim": 2},
            "cat.default",
            "right(x[::-1], *args)",
            "agreement values",
        ),
        (
            "view",
            {"self": LEAF, "size": [3, -2, 1, -1]},
            "view.default",
            "right(like(x, x._values.flip(-1)), *args)",
            "agreement values",
        ),
        (
            "stack",
            {"tensors": {"tensors": [LEAF, LEAF]}, "dim": -1},
            "select.int",
            "right(x, args[0], 0)",
            "gradient values",
        ),
        (
            "linear",
            {"input": LEAF, "weight": MATRIX | {"requires_grad": True}},
            "linear_backward.default",
            "(lambda a, b, c: (a, b * 1.001, c))(*right(x, *args))",
            "gradient values",
        ),
        (
            "unsqueeze",
            {"self": RAGGED, "dim": 2},
            "unsqueeze.default",
            "right(x.clone(), *args)",
            "aliasing copy",
        ),
        (
            "neg",
            {"self": RAGGED},
            "neg.default",
            "like(x, x._values.neg_().clone())",
            "memory input_changed",
        ),
    ],
)
def test_a_right_result_passes_and_a_planted_one_is_found(
    opsieve_main, op, args, planted, wrong, kind
):
    words = ["replay", write_case(op, args), "--no-known"]
    ran = opsieve_main(*words)
    assert (ran.status, ran.summary["unsupported"]) == (0, 0), ran.text
    ran = opsieve_main(*words, *plant(planted, wrong))
    assert [f"{f['property']} {f['symptom']}" for f in ran.findings] == [kind], ran.text
    repro = ran.folder() / "repro.py"
    assert fails("planted.py", repro) and not fails(repro)


def test_an_error_input_must_be_refused(opsieve_main):
    expect = {"kind": "error", "cause": "batch_dim"}
    case = write_case("sum.dim_IntList", {"self": RAGGED, "dim": [0]}, expect=expect)
    assert opsieve_main("replay", case).status == 0
    ran = opsieve_main("replay", case, *plant("sum.dim_IntList", "x._values.sum(0)"))
    assert [f["symptom"] for f in ran.findings] == ["accepted"], ran.text


def test_only_a_clean_refusal_is_unsupported(opsieve_main):
    case = write_case("neg", {"self": RAGGED})
    ran = opsieve_main("replay", case, *plant("neg.default", "x.cumsum(1)"))
    assert not ran.findings and ran.summary["unsupported"] == 1, ran.text
    ran = opsieve_main("replay", case, *plant("neg.default", "x._values.view(5)"))
    assert [f["symptom"] for f in ran.findings] == ["refused"], ran.text


ONE_ROW_IN_A_HOLE = {"offsets": [0, 2], "lengths": [1]}


@pytest.mark.parametrize(
    ("op", "args"),
    [
        # The vectorised path gives NaN, and only the packed values fill a vector.
        (
            "fmod.Scalar",
            {
                "self": {
                    "dtype": "float64",
                    "sizes": [64],
                    "values": [1e289] * 64,
                    "jagged": {"offsets": list(range(65))},
                },
                "other": 1e-23,
            },
        ),
        (
            "lcm",
            {
                name: {
                    "dtype": "int64",
                    "sizes": [2],
                    "values": [1, hole],
                    "jagged": ONE_ROW_IN_A_HOLE,
                }
                for name, hole in [("self", -(2**63)), ("other", 73)]
            },
        ),
        (
            "view",
            {
                "self": RAGGED | {"sizes": [6, 2, 3], "strides": [6, 1, 2]},
                "size": [3, -2, 6],
            },
        ),
    ],
)
def test_a_dense_kernels_fault_is_not_the_nested_tensors(opsieve_main, op, args):
    ran = opsieve_main("replay", write_case(op, args))
    assert {f["status"] for f in ran.findings} <= {"known"}, ran.text
    assert ran.findings or ran.summary["unsupported"] == 1, ran.text


def test_wrong_bags_do_not_crash_the_reference(opsieve_main):
    indices = {"dtype": "int64", "sizes": [2], "values": [0, 2]}
    args = {
        "weight": MATRIX | {"fill": {"regime": "sequence"}},
        "indices": indices | {"jagged": ONE_ROW_IN_A_HOLE},
        "offsets": {"dtype": "int64", "sizes": [0]},
        "mode": 2,
    }
    ran = opsieve_main("replay", write_case("embedding_bag", args), "--no-known")
    assert [f["backend"] for f in ran.findings] in ([], ["jagged"]), ran.text


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("narrow", {"start": 1, "length": 2}),
        ("split.Tensor", {"split_size": 2}),
        ("split_with_sizes", {"split_sizes": [1, 2]}),
        ("unflatten.int", {"sizes": [3, 1]}),
    ],
)
def test_the_batch_wise_references_tell_right_from_wrong(opsieve_main, op, args):
    # PyTorch has none of these yet, so the runner stands in for it.
    source = """
import torch
from opsieve.runners import nested
nest = lambda parts: torch.nested.as_nested_tensor(list(parts), layout=torch.jagged)
def parts(x): return x.unbind()[::{order}]
nested.FUNCTIONS.update({{
    "aten::narrow": lambda self, dim, start, length: nest(parts(self)[1:3]),
    "aten::split": lambda self, **_: [nest(parts(self)[:2]), nest(parts(self)[2:])],
    "aten::split_with_sizes": lambda self, **_: [
        nest(parts(self)[:1]), nest(parts(self)[1:])],
    "aten::unflatten": lambda self, **_: nest(parts(self)).unsqueeze(1),
}})
"""
    case = write_case(op, {"self": RAGGED, "dim": 0} | args)
    for order, status in [(1, 0), (-1, 1)]:
        pathlib.Path(f"order{status}.py").write_text(source.format(order=order))
        words = ["--import", f"order{status}", "--property", "slices"]
        ran = opsieve_main("replay", case, *words)
        assert (ran.status, ran.summary["unsupported"]) == (status, 0), ran.text


def test_a_finding_is_shrunk_and_its_condition_names_the_form(opsieve_main):
    wrong = "like(x, -x._values if x._lengths is None else -x._values.roll(1, 0))"
    words = [
        "check",
        "--backend",
        "jagged",
        "--op",
        "neg",
        "--dtype",
        "float32",
        "--cases",
        "60",
    ]
    ran = opsieve_main(*words, "--property", "agreement", *plant("neg.default", wrong))
    assert len(ran.findings) == 1, ran.text
    assert "jagged.holes = true" in (ran.folder() / "report.txt").read_text()
    case = json.loads((ran.folder() / "case.json").read_text())
    assert case["args"]["self"]["sizes"] == [2]
