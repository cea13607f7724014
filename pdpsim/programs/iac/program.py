"""Interactive activation and competition as a program: its parameters and its variables."""

from typing import ClassVar

import numpy as np

from pdpsim.engine.settling import wiring_of
from pdpsim.model.limits import MAX_WEIGHTS, check_limit
from pdpsim.model.measures import Measure
from pdpsim.model.network import Network
from pdpsim.model.parameters import Parameter, Settings
from pdpsim.model.patterns import PatternSet
from pdpsim.programs.base.kinds import NCYCLES, STEP_BY_CYCLE, Settles
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.variables import Variable
from pdpsim.programs.iac.explainer import InteractiveExplainer
from pdpsim.programs.iac.kernel import Config, State, kernel

# fmt: off
PARAMETERS = (
    NCYCLES,
    Parameter("estr", "Input strength",
              "How strongly the input from outside counts.",
              0.1, high=1e6, menu="param", shown="always"),
    Parameter("alpha", "Excitation",
              "How strongly units excite each other, through positive weights.",
              0.1, high=1e6, menu="param", shown="always"),
    Parameter("gamma", "Inhibition",
              "How strongly units inhibit each other, through negative weights.",
              0.1, high=1e6, menu="param", shown="always"),
    Parameter("decay", "Decay",
              "How quickly a unit returns to rest: the share of the way that it goes in each "
              "cycle.",
              0.1, high=1, menu="param", shown="always"),
    Parameter("max", "Highest activation",
              "The highest activation. Excitation drives a unit toward it.",
              1.0, low=-1e6, high=1e6, menu="param"),
    Parameter("min", "Lowest activation",
              "The lowest activation. Inhibition drives a unit toward it.",
              -0.2, low=-1e6, high=1e6, menu="param"),
    Parameter("rest", "Resting activation", "Where a unit starts, and what it decays to.",
              -0.1, low=-1e6, high=1e6, menu="param", shapes_start=True),
    Parameter("gb", "Grossberg's rule",
              "Excitation and inhibition each act on their own, instead of being added up first.",
              False, menu="mode"),
    STEP_BY_CYCLE,
)
VARIABLES = (
    Variable("netinput", "Each unit's excitation, inhibition and scaled input, added up.", "units",
             lambda run: run.arrays.net),
    Variable("excitation", "What each unit gets, once scaled, through positive weights.", "units",
             lambda run: run.state.excitation),
    Variable("inhibition", "What each unit gets, once scaled, through negative weights.", "units",
             lambda run: run.state.inhibition),
)
# fmt: on


class InteractiveActivation(Settles[Config, State]):
    name, title, classic = "iac", "Interactive activation and competition", True
    kernel = staticmethod(kernel)
    explainer = InteractiveExplainer
    measure = Measure("activity", "total activation above 0", "neither")
    own_parameters, own_variables = PARAMETERS, VARIABLES
    saved: ClassVar = {"excitation": "excitation", "inhibition": "inhibition"}
    unused = (*Settles.unused, "seed")
    builds_memories = True
    has_biases = False

    def definitions(self, run: Run[Config, State]) -> dict[str, int]:
        return {"gb": int(run.settings["gb"])}

    def configure(self, network: Network, settings: Settings) -> Config:
        check_limit(network.n_units**2, MAX_WEIGHTS, "pairs of units")
        return Config(wiring_of(network), *(settings[name] for name in Config._fields[1:]))

    def new_state(self, network: Network, patterns: PatternSet) -> State:
        n = network.n_units
        return State(np.zeros(n), np.zeros(n), np.zeros((n, n)))

    def begin(self, run: Run[Config, State]) -> None:
        run.arrays.activation[:] = run.config.rest
