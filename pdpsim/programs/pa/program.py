"""The pattern associator as a program: its parameters, its variables and what suits it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pdpsim.engine.arrays import aligned
from pdpsim.engine.blocks import blocks_of
from pdpsim.model import activations
from pdpsim.model.activations import Activation
from pdpsim.model.errors import UnsuitableError, counted
from pdpsim.model.groups import Group
from pdpsim.model.network import Network
from pdpsim.model.parameters import Parameter, Settings
from pdpsim.model.patterns import PatternSet
from pdpsim.programs.base.data_advice import sorted_rows
from pdpsim.programs.base.findings import Case, Finding
from pdpsim.programs.base.kinds import Learns
from pdpsim.programs.base.likeness import LIKENESS, saved_likeness
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.variables import Variable
from pdpsim.programs.pa.advice import divergence
from pdpsim.programs.pa.explainer import AssociatorExplainer
from pdpsim.programs.pa.kernel import STOCHASTIC, THRESHOLD, Config, State, kernel

# fmt: off
RESPONSE = Parameter(
    "response", "Output units",
    "How an output responds. A linear one gives its net input. A threshold one gives 1 if that "
    "is above 0. A sigmoid one rises smoothly from 0 to 1, as the logistic of net / temp. A "
    "stochastic one gives 1 with that probability. This sets the 1988 modes linear, lt and cs.",
    "stochastic", choices=("linear", "threshold", "sigmoid", "stochastic"),
    menu="mode", shown="always", classic=False,
    stands_for={"linear": {"linear": True}, "threshold": {"lt": True}, "sigmoid": {"cs": True},
                "stochastic": {}},
)
PARAMETERS = (
    Parameter("lrate", "Learning rate",
              "How large a step the weights take at each change. Higher is faster, but less "
              "steady.",
              2.0, high=1e6, menu="param", shown="always"),
    RESPONSE,
    Parameter("hebb", "Hebb rule",
              "Use the Hebb rule (target × input) in place of the delta rule (error × input).",
              False, menu="mode", shown="always"),
    Parameter("temp", "Temperature",
              "The higher this is, the more gradually sigmoid and stochastic outputs respond to "
              "their net input. At 0 they act as thresholds.",
              15.0, menu="param", shown="always"),
    Parameter("noise", "Noise",
              "A random amount, up to this much, is added to or taken from each input and "
              "target.",
              0.0, menu="param", shown="always"),
    Parameter("linear", "Linear",
              "Use linear outputs, whatever lt and cs say.",
              False, menu="mode", shown="never"),
    Parameter("lt", "Threshold",
              "Use threshold outputs, unless linear is on.",
              False, menu="mode", shown="never"),
    Parameter("cs", "Sigmoid",
              "Use sigmoid outputs, unless linear or lt is on.", False, menu="mode", shown="never"),
)
VARIABLES = (
    Variable("input", "The inputs, with any noise.", "inputs",
             lambda run: run.arrays.activation[: run.network.n_inputs]),
    Variable("output", "The outputs.", "outputs",
             lambda run: run.arrays.activation[run.network.n_inputs :]),
    Variable("error", "Target minus output.", "outputs",
             lambda run: run.arrays.error[run.network.n_inputs :]),
    Variable("ndp", "Normalized dot product: the mean of target × output.", "scalar",
             lambda run: run.state.measures["ndp"]),
    Variable("nvl", "Normalized vector length: the root mean square of the outputs.", "scalar",
             lambda run: run.state.measures["nvl"]),
    Variable("vcor", "Vector correlation: the cosine between the targets and the outputs.",
             "scalar", lambda run: run.state.measures["vcor"]),
)
# fmt: on


class Associator(Learns[Config, State]):
    name, title, classic = "pa", "Pattern associator", True
    kernel = staticmethod(kernel)
    explainer = AssociatorExplainer
    own_parameters, own_variables, saved = PARAMETERS, VARIABLES, saved_likeness("measures")
    phases, starts_random, tests_pairs = 3, False, True

    def new_state(self, network: Network, patterns: PatternSet) -> State:
        return State(np.zeros(1, LIKENESS))

    def configure(self, network: Network, settings: Settings) -> Config:
        if network.n_hidden:
            raise UnsuitableError(
                "the pattern associator joins inputs straight to outputs, but this network has "
                f"{counted(network.n_hidden, 'hidden unit')}; backprop can train it"
            )
        for unit in network.outputs:
            if np.any(network.senders(unit) >= network.n_inputs):
                raise UnsuitableError(
                    "the pattern associator's outputs hear only from inputs, but "
                    f"{network.labels[unit]} hears from an output; backprop can train this network"
                )
        rates = aligned(self.rates(network, settings))
        return Config(
            blocks_of(network, rates),
            rates,
            RESPONSE.choices.index(str(RESPONSE.read(settings))),
            settings["temp"],
            settings["noise"],
            settings["hebb"],
        )

    def rests_on_inputs_alone(self, run: Run[Config, State]) -> bool:
        return run.config.response != STOCHASTIC

    def noise(self, settings: Settings) -> float:
        return float(settings["noise"])

    def without_noise(self, config: Config) -> Config:
        return config._replace(noise=0.0)

    def without_chance(self, config: Config) -> Config:
        response = THRESHOLD if config.response == STOCHASTIC else config.response
        return config._replace(noise=0.0, response=response)

    def activation_of(self, group: Group, settings: Settings) -> Activation:
        response, temp = RESPONSE.read(settings), settings["temp"]
        if response == "linear":
            return activations.LINEAR
        if response == "threshold" or temp == 0:
            return activations.THRESHOLD
        formula = "logistic(net input / temperature)"
        sigmoid = Activation(
            "logistic", formula, lambda net: activations.logistic(net / temp), 0, 1
        )
        if response == "sigmoid":
            return sigmoid
        formula = f"1 with a chance of {formula}, else 0"
        return replace(sigmoid, name="draw", formula=formula, is_two_valued=True)

    def usual_weight(self, network: Network, settings: Settings) -> float:
        is_tempered = RESPONSE.read(settings) in ("sigmoid", "stochastic")
        temp: float = settings["temp"] if is_tempered else 0
        return super().usual_weight(network, settings) * (temp or 1)

    def advice(self, case: Case) -> Iterator[Finding]:
        yield from divergence(case)
        if not case.run.config.hebb:  # Hebb's weights do not depend on the order.
            yield from sorted_rows(case)

    def running_error_note(self, run: Run[Config, State]) -> str:
        if run.config.noise or (run.config.response == STOCHASTIC and run.config.temp):
            return "Chance plays a part too: training draws its own noise and random outputs."
        return ""
