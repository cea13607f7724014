"""What the programs that learn without a teacher have in common."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from pdpsim.model.errors import UnsuitableError
from pdpsim.model.network import ABSENT, Network, Status
from pdpsim.model.parameters import COMMON, Parameter, Settings, Value
from pdpsim.model.patterns import PatternSet
from pdpsim.programs.base.kinds import Learns
from pdpsim.programs.base.program import Config, Encoded, State
from pdpsim.programs.base.variables import LEARNING, Variable


def with_defaults(**defaults: Value) -> tuple[Parameter, ...]:
    """Common parameters that start at other values."""
    return tuple(replace(p, default=defaults[p.name]) for p in COMMON if p.name in defaults)


def learning_variables(*names: str) -> tuple[Variable, ...]:
    return tuple(variable for variable in LEARNING if variable.name in names)


def without_biases(network: Network) -> Network:
    letter, status = network.letter.copy(), network.status.copy()
    letter[network.n_slots :], status[network.n_slots :] = ABSENT, Status.FIXED
    return replace(network, letter=letter, status=status, lists_biases=False)


class Unsupervised(Learns[Config, State]):
    """Its patterns are inputs alone, and its units have no biases."""

    takes_targets = has_biases = False
    unused: ClassVar[tuple[str, ...]] = ("wrange", "judge", "tolerance")

    def refuse_biases(self, network: Network) -> None:
        if network.present[network.n_slots :].any():
            raise UnsuitableError(f"the units of {self.title} have no biases")

    def encode(self, network: Network, patterns: PatternSet, settings: Settings) -> Encoded:
        return Encoded(patterns.inputs, np.full((len(patterns), network.n_outputs), np.nan))
