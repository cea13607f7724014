"""How each rule's units respond, for analyses that reason about them without running them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pdpsim.learning.arithmetic import NET_LIMIT
from pdpsim.learning.associator import RESPONSE
from pdpsim.model.arrays import Ints
from pdpsim.model.parameters import Settings
from pdpsim.simulation.run import Results, Run
from pdpsim.simulation.training import Meter, Steps, Tick


class Units(NamedTuple):
    response: str
    """linear, threshold, sigmoid or stochastic; unknown for a rule that is not listed here."""
    at_zero: float = 0.5
    """The activation for a net input of exactly 0."""
    learns_by_slope: bool = False
    """Whether learning slows where the response is flat."""

    @property
    def are_bounded(self) -> bool:
        """Whether they are known to go from off to on as the net input passes 0, and no further."""
        return self.response in ("threshold", "sigmoid", "stochastic")


def associator_response(settings: Settings) -> str:
    response = str(RESPONSE.read(settings))
    return "threshold" if response != "linear" and settings["temp"] == 0 else response


def _associator_units(settings: Settings) -> Units:
    response = associator_response(settings)
    return Units(response, 0.0 if response in ("linear", "threshold") else 0.5)


_UNITS: dict[str, Callable[[Settings], Units]] = {
    "pa": _associator_units,
    "bp": lambda settings: Units("sigmoid", learns_by_slope=True),
    "chir": lambda settings: Units("threshold", at_zero=1.0),
}


def units_of(run: Run) -> Units:
    return _UNITS[run.rule.name](run.settings) if run.rule.name in _UNITS else Units("unknown")


def middle_of(run: Run) -> float:
    """Halfway between off and on."""
    return (run.rule.off + 1) / 2


def logistic(net: float) -> float:
    return float(1 / (1 + np.exp(-np.clip(net, -NET_LIMIT, NET_LIMIT))))


def evaluating(run: Run, rows: Ints, *, every_unit: bool = True) -> Steps[Results]:
    """`run.evaluate` in bounded steps. To save memory, it can keep the outputs alone."""
    run, size, parts = run.scratch(), Meter(run).budget * 4, []
    for start in range(0, max(1, len(rows)), size):
        part = run.evaluate(rows[start : start + size])
        if not every_unit:
            outputs = part.outputs.copy()
            part = part._replace(activations=outputs, outputs=outputs)
        parts.append(part)
        yield Tick()
    return Results(*map(np.concatenate, zip(*parts, strict=True)))
