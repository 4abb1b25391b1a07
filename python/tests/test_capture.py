import json
import os
import pathlib

import pytest
import torch
from opsieve._isolation import isolated

import opsieve


def cases(folder="calls"):
    return sorted(pathlib.Path(folder).glob("*.json"))


def test_a_workload_replays(opsieve_main):
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Conv2d(3, 4, 3), torch.nn.ReLU(inplace=True))
    x = torch.randn(2, 3, 8, 8).to(memory_format=torch.channels_last)
    with opsieve.capture("calls"), torch.no_grad():
        y = (model(x) + 1).flatten(1).softmax(-1)
        torch.cat([y, y.T.T])[torch.tensor([3, 0])].clamp(max=float("inf")).half()
    assert json.loads(cases()[0].read_text())["op"] == "aten::convolution"
    ran = opsieve_main("replay", "calls")
    assert ran.status == 0, ran.text
    assert ran.summary["cases"] == len(cases()) > 8
    assert ran.summary["unsupported"] == 0


def test_the_call_that_kills_the_process_is_last_and_shrinks(opsieve_main):
    pathlib.Path("deadly.py").write_text(
        "import os, torch\n"
        "library = torch.library.Library('deadly', 'DEF')\n"
        "library.define('scale(Tensor x, float by) -> Tensor')\n"
        "def scale(x, by):\n"
        "    return os.abort() if (x == 7).any() else x * by\n"
        "library.impl('scale', scale, 'CPU')\n"
    )

    def workload():
        import deadly  # noqa: F401

        x = torch.rand(30, 40, 50)
        x[17, 23, 31] = 7
        with opsieve.capture("calls", last=2):
            torch.ops.deadly.scale((x * 2 - x).neg().neg().permute(2, 0, 1), 0.5)

    with pytest.raises(opsieve.SetupError, match="status -6"):
        isolated(workload, "the workload")
    ran = opsieve_main("minimize", "--import", "deadly", cases()[-1])
    assert ran.status == 1, ran.text
    small = json.loads((ran.folder() / "case.json").read_text())
    assert small["args"]["x"]["values"] == [7]
    assert len(cases()) == 2


def test_calls_that_cannot_be_replayed_are_counted():
    x = torch.eye(3)
    with pytest.warns(match="skipped 1 calls"), opsieve.capture("calls"):
        torch.ops.aten.threshold_backward(x, x, 0)
    assert "no generator" in pathlib.Path("calls/skipped.txt").read_text()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"file": "../outside.bin"}, "with no folder"),
        ({"file": "link.bin"}, "it is a link"),
        ({"file": "pipe.bin"}, "no plain file"),
        ({"file": "missing.bin"}, "No such file"),
        ({"file": "inside.bin", "start": 1}, "too short"),
        ({"file": "inside.bin", "steps": [-1]}, "steps"),
    ],
)
def test_a_case_reads_only_its_own_folder(opsieve_main, data, words):
    folder = pathlib.Path("calls")
    folder.mkdir()
    for file in pathlib.Path("outside.bin"), folder / "inside.bin":
        file.write_bytes(bytes(16))
    (folder / "link.bin").symlink_to("../outside.bin")
    os.mkfifo(folder / "pipe.bin")
    tensor = {"dtype": "float32", "sizes": [4], "data": data}
    case = {"version": 1, "op": "aten::neg", "args": {"self": tensor}}
    (folder / "case.json").write_text(json.dumps(case))
    ran = opsieve_main("replay", folder)
    assert ran.status == 2 and words in ran.text
