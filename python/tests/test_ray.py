import json
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile
import time

import pytest

import opsieve

BUGGY = pathlib.Path(opsieve.__path__[0]).parents[1] / "libbuggy.so"


class Cluster:
    def __init__(self, home):
        # Ray keeps its token and its sockets here, and stays on loopback.
        self.environment = os.environ | {
            "HOME": home,
            "RAY_TMPDIR": home,
            "TMPDIR": home,
            "RAY_AUTH_MODE": "token",
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        }
        self.home = home
        self.process = subprocess.Popen(
            [sys.executable, pathlib.Path(__file__).with_name("ray_cluster.py")],
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()
        assert self.address.startswith("127.0.0.1:")

    def start(self, *words):
        return subprocess.Popen(
            ["opsieve", "fuzz", "--ray", self.address, "--out", "out", *words],
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def fuzz(self, *words):
        process = self.start(*words)
        text = process.communicate()[0]
        return process.returncode, text

    def kill_second_node(self):
        print(file=self.process.stdin, flush=True)
        assert self.process.stdout.readline() == "killed\n"


@pytest.fixture(scope="module")
def cluster():
    # A socket's path must be short.
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        started = Cluster(home)
        yield started
        started.process.communicate()


def summary():
    return json.loads(pathlib.Path("out/summary.json").read_text())


def names_in(folder):
    return sorted(path.name for path in pathlib.Path("out").glob(f"{folder}/*"))


def test_a_shader_gets_its_files_and_the_gpu(cluster):
    examples = pathlib.Path(__file__).parents[2] / "examples/shader"
    status, text = cluster.fuzz("--load", examples / "rms_norm.json", "--time", "5s")
    assert status == 0, text
    assert "Shards: 1, each with CPUs: 1, GPUs: 1" in text
    assert summary()["cases"] > 0


def test_a_campaign_outlives_a_node_and_resumes(cluster):
    shutil.copy(BUGGY, "lib.so")
    selection = ["--load", "lib.so", "--op", "buggy::exp", "--op", "buggy::_softmax"]
    run = cluster.start(*selection, "--time", "12s")
    while not (
        names_in("corpus/cpu/buggy.exp") and names_in("corpus/cpu/buggy._softmax")
    ):
        assert run.poll() is None, run.communicate()[0]
        time.sleep(0.1)
    # The shard that moves cannot count on a shared file system.
    os.rename("lib.so", "hidden.so")
    cluster.kill_second_node()
    text = run.communicate()[0]
    os.rename("hidden.so", "lib.so")
    assert run.returncode == 1, text
    assert "was lost" in text
    first = summary()
    ids = [finding["id"] for finding in first["findings"]]
    assert ids == names_in("findings")
    assert sum(name.startswith("buggy.exp-") for name in ids) == 1
    assert any(name.startswith("buggy._softmax-") for name in ids)
    report = pathlib.Path("out/findings", ids[0], "report.txt").read_text()
    assert f"--load lib.so out/findings/{ids[0]}/case.json" in report
    left = subprocess.run(["pgrep", "-f", f"out={cluster.home}/"], check=False)
    assert left.returncode == 1

    status, text = cluster.fuzz(*selection, "--time", "0.5s")
    assert status == 1, text
    assert [finding["id"] for finding in summary()["findings"]] == names_in("findings")
    assert set(ids) <= set(names_in("findings"))
    assert summary()["seconds"] > first["seconds"]

    status, text = cluster.fuzz("--backend", "cuda-kernels")
    assert status == 2
    assert "cuda-kernels needs a GPU, and the cluster has none" in text


def test_without_ray_it_says_how_to_install_it(opsieve_main, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    ran = opsieve_main("fuzz", "--ray", "127.0.0.1:1")
    assert ran.status == 2
    assert "pip install 'opsieve[ray]'" in ran.text
