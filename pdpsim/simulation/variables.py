"""The named variables of a run, which templates show and `set state` reads."""

from collections.abc import Callable, Mapping
from functools import cache
from operator import attrgetter

import numpy as np

from pdpsim.learning import RULES
from pdpsim.learning.rule import Rule, State, Variable
from pdpsim.model.arrays import Array
from pdpsim.model.parameters import Parameter


def _pattern_name(state: State) -> Array:
    row, names = state.core.stats["patno"][0], state.patterns.names
    return np.array([names[row] if 0 <= row < len(names) else ""], object)


def _fact(name: str, meaning: str, value: Callable[[State], int]) -> Variable:
    return Variable(name, meaning, "scalar", lambda s: np.array([value(s)]), settable=False)


# fmt: off
SHARED = (
    Variable("epochno", "The epoch count. It rises as each epoch starts.", "scalar",
             lambda s: s.core.clock["epoch"]),
    Variable("patno", "The number of the pattern that was presented last.", "scalar",
             lambda s: s.core.stats["patno"].clip(0), settable=False),
    Variable("cpname", "The name of the pattern that was presented last.", "scalar",
             _pattern_name, settable=False),
    Variable("pss", "Pattern sum of squares: one pattern's squared output errors, added up. "
             "In CHIR, the number of wrong outputs.", "scalar", lambda s: s.core.stats["pss"]),
    Variable("tss", "Total sum of squares: pss added up over an epoch as learning goes, or over a "
             "test.", "scalar", lambda s: s.core.stats["tss"]),
    Variable("weight", "The weights, by receiver and sender.", "slots",
             lambda s: s.core.weights, settable=False),
    Variable("bias", "Each unit's bias (in CHIR, its threshold).", "units",
             lambda s: s.core.weights[s.network.n_slots :], settable=False),
    Variable("netinput", "Each unit's bias plus its senders' activations times their weights.",
             "units", lambda s: s.core.net),
    Variable("activation", "What each unit sends on to its receivers.", "units",
             lambda s: s.core.activation),
    Variable("target", "What each output should be.", "outputs", lambda s: s.core.target),
    Variable("ipattern", "The patterns' inputs.", "patterns",
             lambda s: s.patterns.inputs, settable=False),
    Variable("tpattern", "The patterns' targets.", "patterns",
             lambda s: s.patterns.targets, settable=False),
    Variable("pname", "The patterns' names.", "patterns",
             lambda s: s.patterns.name_array, settable=False),
    Variable("uname", "The units' names.", "units",
             lambda s: np.array(s.network.labels, object), settable=False),
    Variable("epsilon", "Each weight's learning rate.", "slots",
             lambda s: s.plan.rates, settable=False),
    Variable("bepsilon", "Each bias's learning rate.", "units",
             lambda s: s.plan.rates[s.network.n_slots :], settable=False),
    _fact("nunits", "The number of units.", lambda s: s.network.n_units),
    _fact("ninputs", "The number of input units.", lambda s: s.network.n_inputs),
    _fact("noutputs", "The number of output units.", lambda s: s.network.n_outputs),
    _fact("npatterns", "The number of patterns that are trained on.",
          lambda s: len(s.patterns.training_rows)),
    _fact("maxpatterns", "The number of patterns.", lambda s: len(s.patterns)),
)
# fmt: on


def _setting(parameter: Parameter) -> Variable:
    def view(state: State) -> Array:
        value = parameter.read(state.settings)
        return np.array([int(value) if isinstance(value, bool) else value])

    return Variable(parameter.name, parameter.meaning, "scalar", view, settable=False)


@cache
def variables_of(rule: Rule) -> Mapping[str, Variable]:
    settings = map(_setting, rule.parameters.values())
    variables = {variable.name: variable for variable in (*SHARED, *rule.variables, *settings)}
    # The window shows the signal of every rule, even of one that does not describe it.
    view = attrgetter(f"core.{rule.signal}")
    signal = Variable(rule.signal, "What drives each unit's learning.", "units", view)
    variables.setdefault(rule.signal, signal)
    return variables


def all_variable_names() -> list[str]:
    """Of every rule, since a template stays loaded when the rule is switched."""
    return list(dict.fromkeys(name for rule in RULES.values() for name in variables_of(rule)))
