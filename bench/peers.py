"""Checked cases a second, beside the peers"""

import dataclasses
import importlib.util
import json
import math
import statistics
from typing import Any

import peer_tools
import torch
from harness import Harness, goal, header, row
from operators import OPERATORS, Operator

PEER_SECONDS = 0.6
CASES = 20_000
ROUNDS = 3
# Sizes and repeats are counted in this many first cases of each operator.
SAMPLED = 500


@dataclasses.dataclass
class Variety:
    """What one side's cases are like."""

    elements: list[int] = dataclasses.field(default_factory=list)
    # For each operator, the share of cases that differ in more than their values.
    distinct: list[float] = dataclasses.field(default_factory=list)

    def add(self, calls: list[list[Any]]) -> None:
        """A call is its arguments, with a dict for each tensor."""
        tensors = [arg for call in calls for arg in call if isinstance(arg, dict)]
        self.elements += [math.prod(tensor["sizes"]) for tensor in tensors]
        self.distinct.append(len(set(map(repr, calls))) / len(calls))


def without_values(arg: Any) -> Any:
    if isinstance(arg, torch.Tensor):
        return {"sizes": arg.shape, "of": (arg.dtype, arg.stride())}
    if isinstance(arg, dict) and "sizes" in arg:
        return {"sizes": arg["sizes"], "of": (arg["dtype"], arg.get("strides"))}
    return repr(arg)


def own_calls(harness: Harness, op: Operator) -> list[list[Any]]:
    flags = ("--backend=cpu", f"--op={op.name}", "--property=agreement", "--seed=1")
    lines = harness.run("opsieve", "gen", *flags, "--cases", 2 * SAMPLED).output
    cases = map(json.loads, lines.splitlines())
    return [[*c["args"].values()] for c in cases if "expect" not in c][:SAMPLED]


def peers_of(op: Operator) -> dict[str, peer_tools.Peer]:
    peers: dict[str, peer_tools.Peer] = {
        "OpInfo": peer_tools.op_info,
        "Hypothesis": peer_tools.with_hypothesis,
    }
    if op.facto and importlib.util.find_spec("facto"):
        peers["FACTO"] = peer_tools.facto
    return peers


def own_rates(harness: Harness, name: str) -> dict[str, float]:
    def check(*flags: object) -> float:
        run = harness.campaign("check", "--backend=cpu", f"--op={name}", *flags)
        return run.agreement_rates()[name]

    [bare] = harness.bare_calls("cpu", CASES, f"aten::{name}").values()
    return {
        "agreement": check("--property=agreement", "--cases", CASES),
        "everything": check("--cases", CASES // 2),
        "bare": 1 / sum(bare.values()),
    }


def best_rates(harness: Harness, op: Operator) -> dict[str, float]:
    """All sides take turns, since a shared machine's speed drifts."""
    rounds = [
        own_rates(harness, op.name)
        | {
            peer: peer_tools.rate(cases, op, PEER_SECONDS)
            for peer, cases in peers_of(op).items()
        }
        for _ in range(ROUNDS)
    ]
    return {side: max(rates[side] for rates in rounds) for side in rounds[0]}


def compare_rates(harness: Harness) -> None:
    peers = list(peers_of(OPERATORS[0]))
    header(
        "operator", *peers, "opsieve", "lead", "all properties", "lead", "bare calls"
    )
    leads, all_leads, costs = {}, {}, {}
    for op in OPERATORS:
        name = op.name
        rates = best_rates(harness, op)
        fastest = max(rates[peer] for peer in peers_of(op))
        leads[name] = rates["agreement"] / fastest
        all_leads[name] = rates["everything"] / fastest
        costs[name] = rates["bare"] / rates["agreement"]
        row(
            *(f"`{name}`", *map(rates.get, peers), rates["agreement"], leads[name]),
            *(rates["everything"], all_leads[name], rates["bare"]),
        )
    print()
    mean = statistics.geometric_mean
    goal("Lead over the fastest peer, geometric mean", mean(leads.values()), least=20)
    # An operator is bound by its kernel if the bare calls take half of the time.
    unbound = {name: lead for name, lead in leads.items() if costs[name] > 2}
    if unbound:
        worst = min(unbound, key=unbound.__getitem__)
        what = f"Least lead of the {len(unbound)} not bound by their kernel, `{worst}`"
        goal(what, unbound[worst], least=5)
    goal("Lead with all properties", mean(all_leads.values()), least=3)
    goal("Time against the bare calls, geometric mean", mean(costs.values()), most=3)


def compare_variety(harness: Harness) -> None:
    sides: dict[str, Variety] = {}
    for op in OPERATORS:
        calls = {
            peer: peer_tools.first_calls(cases, op, SAMPLED)
            for peer, cases in peers_of(op).items()
        }
        for side, made in (calls | {"opsieve": own_calls(harness, op)}).items():
            sides.setdefault(side, Variety()).add(
                [list(map(without_values, call)) for call in made]
            )
    header("cases of", "mean elements of a tensor", "largest", "distinct")
    for side, variety in sides.items():
        sizes, share = variety.elements, statistics.mean(variety.distinct)
        row(side, statistics.fmean(sizes), max(sizes), f"{share:.0%}")


def measure(harness: Harness) -> None:
    torch.set_num_threads(1)
    compare_rates(harness)
    compare_variety(harness)
