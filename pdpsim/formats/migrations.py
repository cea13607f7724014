"""Turns a project of each released format into one of the next.

A step takes the header, the archive's members by name and a way to read one. It gives a new header,
and the members under their new names. What a step knows of its formats never changes.
"""

import math
from collections.abc import Callable
from typing import Any
from zipfile import ZipInfo

import numpy as np

Header = dict[str, Any]
Members = dict[str, ZipInfo]

# fmt: off
_MEMBERS_OF_1 = {
    "weights": "weights", "activation": "activations", "net": "net-inputs", "error": "errors",
    "delta": "deltas", "target": "targets", "order": "order", "pattern_error": "pattern-errors",
    "dweight": "last-changes", "wed": "gradients", "last_wed": "last-gradients",
    "table": "table", "flipped": "flipped-entries",
}
_NUMBERS_OF_1 = {
    "patno": "pattern", "pss": "pss", "tss": "tss", "epoch": "epoch", "open": "in-pass",
    "position": "position", "phase": "phase", "interlude": "in-interlude", "mix": "must-shuffle",
    "shuffled": "shuffled", "presented": "presented", "sum": "running-sum", "random": "random",
    "gcor": "gradient-correlation", "updates": "weight-updates", "last_cycle": "last-cascade-cycle",
    "ndp": "normalized-dot-product", "nvl": "normalized-vector-length",
    "vcor": "vector-correlation", "stage": "stage", "layer": "stage-layer",
    "sweep": "stage-sweeps", "misses": "sweep-misses",
}
# fmt: on


def _from_1(old: Header, members: Members, read: Callable[[str], bytes]) -> tuple[Header, Members]:
    network = old["network"]
    n_inputs, n_outputs = network["n_inputs"], network["n_outputs"]
    side = math.isqrt(n_inputs)  # Format 1 drew any square of 25 or more inputs as a picture.
    shape = (side, side) if side >= 5 and side**2 == n_inputs else None
    groups = [
        {
            "name": "input",
            "size": n_inputs,
            "activation": None,
            "takes_input": True,
            "shape": shape,
        },
        {"name": "hidden", "size": len(network["names"]) - n_inputs - n_outputs},
        {"name": "output", "size": n_outputs, "is_output": True},
    ]
    names = {**_NUMBERS_OF_1, "cycleno": "cascade-cycle" if old["rule"] == "bp" else "cycles"}
    records = (dict(record) for record in dict(old["records"]).values())
    samples = [
        {"epoch": epoch, "pattern_errors": errors, "scores": _scores_of_1(test_tss)}
        for epoch, errors, test_tss in old["samples"]
    ]
    header = {
        **old,
        "network": {**network, "groups": [g for g in groups if g["size"]], "layers_unknown": True},
        "negatives": _negatives_of_1(old, read),
        "stale": True,
        "numbers": {names[name]: value for record in records for name, value in record.items()},
        "curves": [
            *({**curve, "samples": []} for curve in old["curves"][:-1]),
            *({**curve, "samples": samples} for curve in old["curves"][-1:]),
        ],
        "journal": [],
        "inherited_journal": old["journal"],
    }
    renamed = {f"state/{before}": f"run/{after}" for before, after in _MEMBERS_OF_1.items()}
    return header, {renamed.get(name, name): member for name, member in members.items()}


def _negatives_of_1(old: Header, read: Callable[[str], bytes]) -> list[str]:
    sides = [np.frombuffer(read(f"patterns/{side}"), "<f8") for side in ("inputs", "targets")]
    if not old["patterns_are_coded"]:
        return ["values"] * 2
    if all(np.all(np.abs(side) == 1) for side in sides):
        return ["off"] * 2
    return ["codes" if (side < 0).any() else "values" for side in sides]


def _scores_of_1(test_tss: float | None) -> dict[str, Any]:
    """No count and no key: that stands for the test set that the project has."""
    return {} if test_tss is None else {"test": [0, 0, {"tss": test_tss}]}


MIGRATIONS = [_from_1]
"""The first takes format 1 to 2, and so on."""
