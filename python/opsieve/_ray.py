"""Carries the shards of `opsieve fuzz --ray` to a cluster, and their files back.

engine/campaign/ray_campaign.cc makes the plan, and files what lands in its inbox.
"""

import argparse
import dataclasses
import importlib.util
import json
import logging
import math
import os
import pathlib
import re
import sys
import time
from collections.abc import Iterable
from typing import Any

from opsieve import _ray_shard
from opsieve._errors import SetupError
from opsieve._ray_shard import Files, Update

try:
    import ray
except ImportError as error:
    raise SetupError("--ray needs Ray: pip install 'opsieve[ray]'") from error

# Losses in a row, with no fuzzing between them, after which a shard is given up.
_MOST_LOSSES = 4
# For a node to be found or started, while no shard runs.
_SECONDS_OF_PATIENCE = 600
_FLAGS_WITH_FILES = ("load", "known", "samples")
_OUTPUT = re.compile(
    r"(corpus/[\w.-]+/[\w.-]+|findings/[\w.-]+|unconfirmed)/\w[\w.-]*|\w+\.json"
)


def require_ray(_: str) -> None:
    """Importing this module has done it."""


def fuzz(plan_text: str) -> None:
    plan = argparse.Namespace(**json.loads(plan_text))
    _connect(plan.address)
    try:
        _Campaign(plan).run()
    except OSError as error:
        raise SetupError(str(error)) from error
    finally:
        ray.shutdown()


def _connect(address: str) -> None:
    # The user has named a cluster, and nothing else is to be reached.
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except Exception as error:
        raise SetupError(f"cannot reach Ray at {address}: {error}") from error


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _files_at(paths: Iterable[pathlib.Path]) -> Iterable[pathlib.Path]:
    for path in paths:
        for file in path.rglob("*") if path.is_dir() else [path]:
            if file.is_file() and "__pycache__" not in file.parts:
                yield file


def _own_modules(names: list[str]) -> Iterable[pathlib.Path]:
    """Those in the current folder. The others are the nodes' to install."""
    for name in names:
        spec = importlib.util.find_spec(name.split(".")[0])
        if spec is None:
            continue
        for place in spec.submodule_search_locations or [spec.origin or ""]:
            if os.path.dirname(place) == os.getcwd():
                yield pathlib.Path(place)


def _split_words(words: list[str]) -> tuple[list[str], argparse.Namespace]:
    """The words that a shard gets as they are, and the flags that name files."""
    parser = argparse.ArgumentParser(allow_abbrev=False, add_help=False)
    for flag in _FLAGS_WITH_FILES:
        parser.add_argument(f"--{flag}", action="append", default=[])
    for flag in "ray", "ray-shards", "ray-gpus", "out":
        parser.add_argument(f"--{flag}")
    flags, others = parser.parse_known_args(words)
    return others, flags


def _gpus_for_each(plan: argparse.Namespace) -> float:
    if plan.gpus is not None:
        return float(plan.gpus)
    has_gpus = ray.cluster_resources().get("GPU", 0) > 0
    if plan.needs_gpu and not has_gpus:
        raise SetupError(
            f"back end {plan.needs_gpu} needs a GPU, and the cluster has none; "
            "give --ray-gpus 1 if it will start such nodes"
        )
    return 1.0 if has_gpus and (plan.needs_gpu or plan.takes_gpu) else 0.0


def _room(cpus: int, gpus: float) -> int:
    """How many shards the nodes can run at once."""
    room = 0
    for node in ray.nodes():
        has = node["Resources"] if node["Alive"] else {}
        by_gpus = has.get("GPU", 0) / gpus if gpus else math.inf
        room += int(min(has.get("CPU", 0) / cpus, by_gpus))
    return room


@dataclasses.dataclass
class _Shard:
    number: int  # From 0.
    units: list[dict[str, Any]]
    seconds_left: float
    attempts: int = 0
    losses: int = 0
    seconds_run: float = 0  # In this attempt.
    unconfirmed: set[str] = dataclasses.field(default_factory=set)


class _Campaign:
    def __init__(self, plan: argparse.Namespace) -> None:
        self.plan = plan
        self.out = pathlib.Path(plan.out)
        self.inbox = pathlib.Path(plan.inbox)
        gpus = _gpus_for_each(plan)
        self.count = min(plan.shards or _room(plan.jobs, gpus), len(plan.units))
        if self.count == 0:
            raise SetupError(
                f"no node of the cluster has {plan.jobs} CPUs and {gpus:g} GPUs; "
                "give --ray-shards if it will start such nodes"
            )
        _say(f"Shards: {self.count}, each with CPUs: {plan.jobs}, GPUs: {gpus:g}")
        ray.cloudpickle.register_pickle_by_value(_ray_shard)
        # A lost shard starts again from what has come back, and not from nothing.
        self.task = ray.remote(num_cpus=plan.jobs, num_gpus=gpus, max_retries=0)(
            _ray_shard.run
        )
        self.words, flags = _split_words(plan.words)
        self.paths = [
            (f"--{flag}", os.path.abspath(path))
            for flag in _FLAGS_WITH_FILES
            for path in getattr(flags, flag)
        ]
        named = [path for _, path in self.paths] + plan.sources
        files = _files_at([*map(pathlib.Path, named), *_own_modules(plan.modules)])
        self.given = ray.put({os.path.abspath(f): f.read_bytes() for f in files})
        self.running: dict[Any, _Shard] = {}

    def run(self) -> None:
        for i in range(self.count):
            self._start(_Shard(i, self.plan.units[i :: self.count], self.plan.seconds))
        last_news = time.monotonic()
        while self.running:
            ready, _ = ray.wait(list(self.running), timeout=1)
            if ready:
                self._receive(ready[0])
                last_news = time.monotonic()
            elif time.monotonic() - last_news > _SECONDS_OF_PATIENCE:
                raise SetupError(
                    f"the cluster has had no room for {len(self.running)} shards in "
                    f"{_SECONDS_OF_PATIENCE // 60} minutes"
                )

    def _start(self, shard: _Shard) -> None:
        plan = self.plan
        shard.attempts += 1
        shard.seconds_run = 0
        share = plan.shard + shard.number * plan.of
        words = [
            *self.words,
            f"--shard={share}/{plan.of * self.count}",
            f"--time={shard.seconds_left}",
            f"--jobs={plan.jobs}",
            f"--seed={plan.seed + shard.attempts - 1}",
        ]
        seed = self._seed_of(shard)
        shard.unconfirmed = {name for name in seed if name.startswith("unconfirmed/")}
        updates = self.task.remote(words, self.paths, os.getcwd(), self.given, seed)
        self.running[updates] = shard

    def _seed_of(self, shard: _Shard) -> Files:
        """What the output folder has for the shard's operators."""
        stems = {stem for unit in shard.units for stem in unit["stems"]}
        places = [self.out / unit["corpus"] for unit in shard.units] + [
            path
            for folder in ("findings", "unconfirmed")
            for path in self.out.glob(f"{folder}/*")
            if path.name.rpartition("-")[0] in stems
        ]
        names = (str(file.relative_to(self.out)) for file in _files_at(places))
        return {
            name: (self.out / name).read_bytes()
            for name in names
            if name.startswith("corpus/") or name.endswith((".json", ".bin"))
        }

    def _receive(self, updates: Any) -> None:
        # Waiting favours the first, so each goes to the back in its turn.
        shard = self.running.pop(updates)
        try:
            update: Update = ray.get(next(updates))
        except ray.exceptions.RayTaskError as error:
            raise SetupError(f"shard {shard.number + 1}: {error.cause}") from error
        except (ray.exceptions.RayError, StopIteration) as error:
            self._start_again(shard, type(error).__name__)
            return
        self._store(shard, update)
        if update.status is None:
            self.running[updates] = shard
        elif update.status < 0:
            self._start_again(shard, f"signal {-update.status}")
        elif update.status > 1 or shard.seconds_run == 0:
            complaint = update.complaint.removeprefix("opsieve: ")
            raise SetupError(f"shard {shard.number + 1}: {complaint}")

    def _start_again(self, shard: _Shard, cause: str) -> None:
        shard.losses = 1 if shard.seconds_run > 0 else shard.losses + 1
        if shard.losses > _MOST_LOSSES:
            raise SetupError(f"shard {shard.number + 1} keeps being lost: {cause}")
        # Even with no time left, its unconfirmed failures want their triage.
        shard.seconds_left = max(shard.seconds_left - shard.seconds_run, 1)
        _say(
            f"Shard {shard.number + 1} was lost ({cause}), and goes on elsewhere for "
            f"{shard.seconds_left:.0f} s"
        )
        self._start(shard)

    def _store(self, shard: _Shard, update: Update) -> None:
        own = self.inbox / f"{shard.number + 1}-{shard.attempts}"
        for name, contents in update.changed.items():
            self._write(self.out if name.startswith("corpus/") else own, name, contents)
        for name in update.unconfirmed.keys() - shard.unconfirmed:
            self._write(self.out, name, update.unconfirmed[name])
        for name in shard.unconfirmed - update.unconfirmed.keys():
            (self.out / name).unlink(missing_ok=True)
        shard.unconfirmed = set(update.unconfirmed)
        shard.seconds_run = update.seconds

    def _write(self, folder: pathlib.Path, name: str, contents: bytes) -> None:
        if not _OUTPUT.fullmatch(name) or ".." in name.split("/"):
            raise SetupError(f"a node sent a file that is no output: {name!r}")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        partial = self.inbox / ".partial"
        partial.write_bytes(contents)
        partial.replace(folder / name)
