"""The named variables of a run, which templates show and `set state` reads."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from pdpsim.model.arrays import Array
from pdpsim.model.parameters import Parameter

if TYPE_CHECKING:
    from pdpsim.programs.base.run import Run

Shape = Literal["scalar", "units", "inputs", "outputs", "slots", "patterns", "list"]


@dataclass(frozen=True)
class Variable:
    name: str
    meaning: str
    shape: Shape
    """What its values are counted by."""
    view: Callable[[Run], Array]
    """The run's own array, so that writing to it changes the run."""
    settable: bool = True


def _pattern_name(run: Run) -> Array:
    row, names = run.arrays.stats["patno"][0], run.patterns.names
    return np.array([names[row] if 0 <= row < len(names) else ""], object)


def _fact(name: str, meaning: str, value: Callable[[Run], int]) -> Variable:
    return Variable(name, meaning, "scalar", lambda run: np.array([value(run)]), settable=False)


# fmt: off
SHARED = (
    Variable("patno", "The number of the pattern that was presented last.", "scalar",
             lambda run: run.arrays.stats["patno"].clip(0), settable=False),
    Variable("cpname", "The name of the pattern that was presented last.", "scalar",
             _pattern_name, settable=False),
    Variable("weight", "The weights, by receiver and sender.", "slots",
             lambda run: run.arrays.weights, settable=False),
    Variable("bias", "Each unit's bias (in CHIR, its threshold).", "units",
             lambda run: run.arrays.weights[run.network.n_slots :], settable=False),
    Variable("netinput", "Each unit's bias plus its senders' activations times their weights.",
             "units", lambda run: run.arrays.net),
    Variable("activation", "What each unit sends on to its receivers.", "units",
             lambda run: run.arrays.activation),
    Variable("ipattern", "The patterns' inputs.", "patterns",
             lambda run: run.patterns.inputs, settable=False),
    Variable("pname", "The patterns' names.", "patterns",
             lambda run: run.patterns.name_array, settable=False),
    Variable("uname", "The units' names.", "units",
             lambda run: np.array(run.network.labels, object), settable=False),
    _fact("nunits", "The number of units.", lambda run: run.network.n_units),
    _fact("ninputs", "The number of input units.", lambda run: run.network.n_inputs),
    _fact("noutputs", "The number of output units.", lambda run: run.network.n_outputs),
    _fact("npatterns", "The number of patterns that are trained on.",
          lambda run: len(run.patterns.training_rows)),
    _fact("maxpatterns", "The number of patterns.", lambda run: len(run.patterns)),
)
LEARNING = (
    Variable("epochno", "The epoch count. It rises as each epoch starts.", "scalar",
             lambda run: run.arrays.clock["epoch"]),
    Variable("pss", "Pattern sum of squares: one pattern's squared output errors, added up. "
             "In CHIR, the number of wrong outputs.", "scalar",
             lambda run: run.arrays.stats["pss"]),
    Variable("tss", "Total sum of squares: pss added up over an epoch as learning goes, or over a "
             "test.", "scalar", lambda run: run.arrays.stats["tss"]),
    Variable("target", "What each output should be.", "outputs", lambda run: run.arrays.target),
    Variable("tpattern", "The patterns' targets.", "patterns",
             lambda run: run.patterns.targets, settable=False),
    Variable("epsilon", "Each weight's learning rate.", "slots",
             lambda run: run.rates, settable=False),
    Variable("bepsilon", "Each bias's learning rate.", "units",
             lambda run: run.rates[run.network.n_slots :], settable=False),
    Variable("error", "What drives each unit's learning.", "units", lambda run: run.arrays.error),
)
SETTLING = (
    Variable("cycleno", "The cycle count. It rises as each cycle starts.", "scalar",
             lambda run: run.arrays.clock["epoch"]),
    Variable("extinput", "Each unit's input from outside.", "inputs",
             lambda run: run.arrays.external),
)
# fmt: on


def setting(parameter: Parameter) -> Variable:
    def view(run: Run) -> Array:
        value = parameter.read(run.settings)
        return np.array([int(value) if isinstance(value, bool) else value])

    return Variable(parameter.name, parameter.meaning, "scalar", view, settable=False)
