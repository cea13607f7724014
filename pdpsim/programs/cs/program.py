"""Constraint satisfaction as a program: its parameters, its variables and its files."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from pdpsim.engine.compiler import kernel as entry_point
from pdpsim.engine.settling import wiring_of
from pdpsim.model.arrays import Array, Floats
from pdpsim.model.groups import Group
from pdpsim.model.measures import Measure
from pdpsim.model.network import Network
from pdpsim.model.parameters import Parameter, Settings
from pdpsim.model.patterns import PatternSet
from pdpsim.programs.base.kinds import NCYCLES, STEP_BY_CYCLE, Settles
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.variables import Variable
from pdpsim.programs.cs.annealing import ANNEALING, Schedule
from pdpsim.programs.cs.explainer import ConstraintExplainer
from pdpsim.programs.cs.kernel import HARMONY, Config, State, goodness, kernel, temperature_at

_goodness = entry_point(goodness)


def sigmas_of(network: Network) -> Floats:
    return np.array(network.sigmas) if network.sigmas else np.ones(network.n_units)


def _temperature(run: Run) -> Array:
    """The schema model has no use for one, and shows the first."""
    cycle = run.epoch if run.program.has_temperature(run.settings) else 0
    return np.array([temperature_at(Schedule.parse(run.settings[ANNEALING.name]), cycle)])


def _unit_name(run: Run) -> Array:
    return np.array([(run.network.labels or [""])[run.state.latest["unit"][0]]], object)


# fmt: off
RESPONSE = Parameter(
    "response", "Units",
    "The kind of unit. With schema, activations move smoothly between 0 and 1. With boltzmann, a "
    "unit is 0 or 1, by a chance that depends on the temperature. With harmony, the first group "
    "holds features of +1 or -1, and the other units are knowledge atoms. This sets the 1988 "
    "modes boltzmann and harmony.",
    "schema", choices=("schema", "boltzmann", "harmony"), menu="mode", shown="always",
    classic=False,
    stands_for={"harmony": {"harmony": True}, "boltzmann": {"boltzmann": True}, "schema": {}},
)
PARAMETERS = (
    RESPONSE,
    NCYCLES,
    Parameter("istr", "Internal strength",
              "How strongly a unit's bias, and what other units send it, count.",
              1.0, high=1e6, menu="param", shown="always"),
    Parameter("estr", "Input strength",
              "How strongly the input from outside counts.",
              1.0, high=1e6, menu="param", shown="always"),
    Parameter("clamp", "Clamp inputs",
              "A unit with a positive input is held at 1, and one with a negative input at 0.",
              False, menu="mode", shown="always"),
    Parameter("nupdates", "Updates per cycle",
              "How many times in a cycle a unit is picked at random and updated.",
              100, low=1),
    Parameter("kappa", "Kappa", "In harmony theory, how well an atom must match to come on.",
              0.0, low=-1e6, high=1e6, menu="param"),
    Parameter("boltzmann", "Boltzmann", "Units are 0 or 1, by chance.",
              False, menu="mode", shown="never"),
    Parameter("harmony", "Harmony",
              "Use harmony theory, whatever boltzmann and clamp say.",
              False, menu="mode", shown="never"),
    ANNEALING,
    Parameter("seed", "Seed",
              "Chooses the order of the updates, and their chance outcomes, at the next reset.",
              1, high=2**53, shown="always"),
    STEP_BY_CYCLE,
)
VARIABLES = (
    Variable("netinput", "The internal and outside inputs, each times its strength.", "units",
             lambda run: run.arrays.net),
    Variable("intinput", "Each unit's bias plus its senders' activations times their weights.",
             "units", lambda run: run.state.intinput),
    Variable("sigma", "Each knowledge atom's strength.", "units",
             lambda run: sigmas_of(run.network), settable=False),
    Variable("goodness", "How well the constraints were met after the last update.", "scalar",
             lambda run: run.arrays.clock["sum"], settable=False),
    Variable("temperature", "Where the annealing schedule stands.", "scalar", _temperature,
             settable=False),
    Variable("updateno", "The number of updates so far in this cycle.", "scalar",
             lambda run: run.arrays.clock["position"], settable=False),
    Variable("unitno", "The number of the unit that was updated last.", "scalar",
             lambda run: run.state.latest["unit"], settable=False),
    Variable("cuname", "The name of the unit that was updated last.", "scalar", _unit_name,
             settable=False),
)
# fmt: on


class ConstraintSatisfaction(Settles[Config, State]):
    name, title, classic = "cs", "Constraint satisfaction", True
    kernel = staticmethod(kernel)
    explainer = ConstraintExplainer
    measure = Measure("goodness", "goodness", "higher")
    own_parameters, own_variables = PARAMETERS, VARIABLES
    saved: ClassVar = {
        "internal-inputs": "intinput",
        "unit": "latest.unit",
        "temperature": "latest.temperature",
    }
    steps = ("update", "cycle")
    is_symmetric = True

    def configure(self, network: Network, settings: Settings) -> Config:
        return Config(
            wiring_of(network),
            RESPONSE.choices.index(str(RESPONSE.read(settings))),
            **{name: settings[name] for name in ("clamp", "istr", "estr", "kappa")},
            sigmas=sigmas_of(network),
            n_features=network.groups[0].size,
            schedule=Schedule.parse(settings[ANNEALING.name]),
        )

    def new_state(self, network: Network, patterns: PatternSet) -> State:
        latest = np.zeros(1, [("unit", np.int64), ("temperature", float)])
        return State(np.zeros(network.n_units), latest)

    def grouped(self, network: Network, n_inputs: int) -> Network:
        network = super().grouped(network, n_inputs)
        if not 0 < n_inputs < network.n_units:
            return network
        sizes = {"features": n_inputs, "atoms": network.n_units - n_inputs}
        return replace(network, groups=tuple(Group(*s, takes_input=True) for s in sizes.items()))

    def definitions(self, run: Run[Config, State]) -> dict[str, int]:
        features = {"ninputs": run.config.n_features} if run.config.response == HARMONY else {}
        return {**features, "nupdates": run.settings["nupdates"]}

    def take_network_file(self, run: Run[Config, State]) -> None:
        """In harmony theory, an atom's sigma is shared out among its connections."""
        if run.config.response == HARMONY:
            for atom in range(run.config.n_features, run.network.n_units):
                weights = run.weights[run.network.slots(atom)]
                weights *= run.config.sigmas[atom] / max(1, np.count_nonzero(weights))

    def begin(self, run: Run[Config, State]) -> None:
        run.arrays.activation[:] = 0
        self.take_input(run)

    def take_input(self, run: Run[Config, State]) -> None:
        if run.config.clamp and run.config.response != HARMONY:
            outside = run.arrays.external
            np.copyto(run.arrays.activation, outside > 0, where=outside != 0)

    def idle_parameters(self, settings: Settings) -> tuple[str, ...]:
        return ("istr", "estr", "clamp") if settings["harmony"] else ("kappa",)

    def has_temperature(self, settings: Settings) -> bool:
        return RESPONSE.read(settings) != "schema"

    def is_sound(self, run: Run[Config, State]) -> bool:
        return bool(0 <= run.state.latest["unit"][0] < run.network.n_units)

    def epoch_length(self, run: Run[Config, State]) -> int:
        return int(run.settings["nupdates"])

    def worth(self, run: Run[Config, State], state: Sequence[int]) -> float:
        activation = np.zeros(run.network.n_units)
        activation[: run.config.n_features] = -1 if run.config.response == HARMONY else 0
        activation[list(state)] = 1
        return float(_goodness(run.config, run.state, run.arrays._replace(activation=activation)))

    def updating(self, config: Config, unit: int) -> Config:
        return config._replace(chosen=unit)
