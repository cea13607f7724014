"""The auto-associator as a program: its parameters, its variables and what suits it."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from pdpsim.engine.arrays import aligned
from pdpsim.engine.blocks import blocks_of
from pdpsim.model import wiring
from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.network import Network, Status
from pdpsim.model.parameters import Parameter, Settings
from pdpsim.model.patterns import PatternSet
from pdpsim.model.values import readable
from pdpsim.programs.aa.explainer import AutoExplainer
from pdpsim.programs.aa.kernel import RESUME, RUNAWAY, TRIAL, Config, State, kernel
from pdpsim.programs.base.kinds import check_pools
from pdpsim.programs.base.likeness import saved_likeness
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.unsupervised import (
    Unsupervised,
    learning_variables,
    with_defaults,
    without_biases,
)
from pdpsim.programs.base.variables import Variable

# fmt: off
PARAMETERS = (
    Parameter("response", "Units",
              "The kind of unit. With dma, activations level off toward -1 and 1. With linear, "
              "they have no limit. With bsb (brain state in a box), they are linear but cut off "
              "at -1 and 1. This sets the 1988 modes linear and bsb.",
              "dma", choices=("dma", "linear", "bsb"), menu="mode", shown="always", classic=False,
              stands_for={"bsb": {"linear": True, "bsb": True}, "linear": {"linear": True},
                          "dma": {}}),
    Parameter("hebb", "Hebb rule",
              "Use the Hebb rule (input × input) in place of the delta rule (error × "
              "activation).",
              False, menu="mode", shown="always"),
    Parameter("lrate", "Learning rate",
              "How large a step the weights take at each change. Higher is faster, but less "
              "steady.",
              0.125, high=1e6, menu="param", shown="always"),
    Parameter("pflip", "Flip chance", "In training, the chance that each input's sign is flipped.",
              0.0, high=1, menu="param", shown="always"),
    Parameter("ncycles", "Cycles", "How many cycles each pattern is given.",
              25, low=1, high=100_000, shown="always"),
    Parameter("estr", "External strength", "Scales each unit's input from the pattern.",
              0.15, high=1e6, menu="param"),
    Parameter("istr", "Internal strength", "Scales each unit's input from the other units.",
              0.15, high=1e6, menu="param"),
    Parameter("decay", "Decay", "The share of its activation that a unit loses in each cycle.",
              0.15, high=1, menu="param"),
    Parameter("selfconnect", "Self-connections",
              "Let each unit have a connection to itself, which learns like the others.",
              False, menu="mode"),
    Parameter("linear", "Linear",
              "Use linear units, whose activations have no limit unless bsb is on.",
              False, menu="mode", shown="never"),
    Parameter("bsb", "Brain state in a box", "Keep linear units between -1 and 1.",
              False, menu="mode", shown="never"),
    *with_defaults(nepochs=1, ecrit=0.001, stepsize="pattern"),
)
VARIABLES = (
    Variable("patno", "The number of the pattern that was presented last; -1 for typed values.",
             "scalar", lambda run: run.arrays.stats["patno"].clip(-int(run.arrays.external.any())),
             settable=False),
    Variable("extinput", "Each unit's input from the pattern.", "inputs",
             lambda run: run.arrays.external),
    Variable("intinput", "Each unit's input from the others: the sum of weight × activation.",
             "units", lambda run: run.state.intinput),
    Variable("netinput", "The internal and external inputs, each times its strength.", "units",
             lambda run: run.arrays.net),
    Variable("prioract", "The activations before the last cycle.", "units",
             lambda run: run.state.prioract),
    Variable("error", "The external input minus the internal input.", "units",
             lambda run: run.arrays.error),
    Variable("pss", "Pattern sum of squares: how far the internal inputs are from the pattern.",
             "scalar", lambda run: run.arrays.stats["pss"]),
    Variable("cycleno", "The cycles that this pattern has had.", "scalar",
             lambda run: run.state.trial["cycleno"]),
    Variable("ndp", "Normalized dot product: the mean of external input × activation.", "scalar",
             lambda run: run.state.trial["ndp"]),
    Variable("nvl", "Normalized vector length: the root mean square of the activations.", "scalar",
             lambda run: run.state.trial["nvl"]),
    Variable("vcor", "Vector correlation: the cosine between external inputs and activations.",
             "scalar", lambda run: run.state.trial["vcor"]),
)
# fmt: on
SAVED = {
    "internal-inputs": "intinput",
    "prior-activations": "prioract",
    "cycle": "trial.cycleno",
    "has-just-learned": "trial.learned",
    "cycles-left": "trial.left",
    **saved_likeness("trial"),
}


def _own_places(network: Network) -> Ints:
    """Of each unit's weight from itself. Where it has none, its bias stands in, which is 0."""
    places = (network.place(unit, unit) for unit in network.receivers)
    return np.array([network.n_slots if place is None else place for place in places], np.int64)


class AutoAssociator(Unsupervised[Config, State]):
    name, title, classic = "aa", "Auto-associator", True
    kernel = staticmethod(kernel)
    explainer = AutoExplainer
    own_parameters, own_variables, saved = PARAMETERS, VARIABLES, SAVED
    usual_variables = learning_variables("epochno", "tss")
    phases, starts_random, tests_pairs, has_pools = 4, False, True, True

    def new_network(
        self, sizes: Sequence[int], *, skip: bool = False, chain: bool = False
    ) -> Network:
        network = wiring.interconnected(sizes)
        return without_biases(network.with_status(_own_places(network), Status.LEARNS))

    def network_without_file(self, sizes: Mapping[str, int]) -> Network | None:
        if "nunits" not in sizes:
            return None
        return self.new_network([sizes["nunits"]])

    def definitions(self, run: Run[Config, State]) -> dict[str, int]:
        return {"selfconnect": int(run.settings["selfconnect"])}

    def check_groups(self, network: Network) -> None:
        check_pools(self.title, network)

    def configure(self, network: Network, settings: Settings) -> Config:
        self.refuse_biases(network)
        rates = aligned(self.rates(network, settings))
        return Config(
            blocks_of(network, rates, together=True),
            rates,
            _own_places(network)[: 0 if settings["selfconnect"] else None],
            limit=math.inf if settings["linear"] and not settings["bsb"] else 1.0,
            hebb=settings["hebb"],
            halts=True,
            **{n: settings[n] for n in ("estr", "istr", "decay", "pflip", "ncycles", "linear")},
        )

    def rates(self, network: Network, settings: Settings) -> Floats:
        rates = super().rates(network, settings)
        rates[_own_places(network)] *= settings["selfconnect"]
        return rates

    def new_state(self, network: Network, patterns: PatternSet) -> State:
        return State(np.zeros(network.n_units), np.zeros(network.n_units), np.zeros(1, TRIAL))

    def is_sound(self, run: Run[Config, State]) -> bool:
        return bool(0 <= run.state.trial["left"][0] <= self.parameters["ncycles"].high)

    def noise(self, settings: Settings) -> float:
        return float(settings["pflip"])

    def without_noise(self, config: Config) -> Config:
        return config._replace(pflip=0.0)

    def without_chance(self, config: Config) -> Config:
        return config._replace(pflip=0.0, halts=False)

    def rests_on_inputs_alone(self, run: Run[Config, State]) -> bool:
        # A test stands as it is: it may be paused, have had more cycles, or be a ctest.
        return bool(run.state.trial["learned"][0])

    def cycles_per_pattern(self, settings: Settings) -> int:
        return int(settings["ncycles"])

    def resume_phase(self, run: Run[Config, State]) -> int:
        return RESUME

    def runaway(self, run: Run[Config, State]) -> str:
        if np.abs(run.arrays.activation).max() <= RUNAWAY:
            return ""
        return (
            f"the activations ran away, passing ±{readable(RUNAWAY)} in cycle "
            f"{run.state.trial['cycleno'][0]:,}. Linear units have no limit: use fewer cycles, "
            "smaller weights, or Units that have a limit (bsb or dma)"
        )
