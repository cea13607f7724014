"""Competitive learning as a program: its parameters, its variables and what suits it."""

from collections.abc import Mapping, Sequence

import numpy as np

from pdpsim.engine.arrays import aligned
from pdpsim.engine.blocks import blocks_of
from pdpsim.model import wiring
from pdpsim.model.arrays import Floats
from pdpsim.model.errors import PdpError, UnsuitableError
from pdpsim.model.measures import Measure
from pdpsim.model.network import Network
from pdpsim.model.parameters import Parameter, Settings
from pdpsim.model.patterns import PatternSet
from pdpsim.programs.base.program import Encoded, NoState
from pdpsim.programs.base.unsupervised import (
    Unsupervised,
    learning_variables,
    with_defaults,
    without_biases,
)
from pdpsim.programs.base.variables import Variable
from pdpsim.programs.cl.explainer import CompetitionExplainer
from pdpsim.programs.cl.kernel import Config, kernel

# fmt: off
PARAMETERS = (
    Parameter("lrate", "Learning rate",
              "The share of the way that the winner's weights move towards the pattern.",
              0.2, high=1, menu="param", shown="always"),
    *with_defaults(nepochs=20),
)
VARIABLES = (
    Variable("distance", "The squared distance of each pattern from its winner's weights, added up "
             "over an epoch or a test. A pattern is first scaled to add up to 1.", "scalar",
             lambda run: run.arrays.stats["tss"], settable=False),
)
# fmt: on


class Competition(Unsupervised[Config, NoState]):
    name, title, classic = "cl", "Competitive learning", True
    kernel = staticmethod(kernel)
    explainer = CompetitionExplainer
    measure = Measure("distance", "distance from the winners", "lower")
    own_parameters, own_variables = PARAMETERS, VARIABLES
    usual_variables = learning_variables("epochno")
    unused = (*Unsupervised.unused, "ecrit")
    competes = True

    def new_network(
        self, sizes: Sequence[int], *, skip: bool = False, chain: bool = False
    ) -> Network:
        if len(sizes) != 2:
            raise PdpError(f"{self.title} takes two sizes, inputs and outputs, such as 16 3")
        return without_biases(wiring.layered(sizes))

    def network_without_file(self, sizes: Mapping[str, int]) -> Network | None:
        if not {"ninputs", "noutputs"} <= sizes.keys():
            return None
        return self.new_network([sizes["ninputs"], sizes["noutputs"]])

    def configure(self, network: Network, settings: Settings) -> Config:
        outputs = network.outputs
        is_full = network.first[outputs] == 0, network.count[outputs] == network.n_inputs
        if network.n_hidden or not np.all(is_full):
            raise UnsuitableError(
                f"{self.title} joins every input straight to every output, and nothing else"
            )
        self.refuse_biases(network)
        rates = aligned(self.rates(network, settings))
        return Config(blocks_of(network, rates), rates)

    def new_state(self, network: Network, patterns: PatternSet) -> NoState:
        return NoState()

    def encode(self, network: Network, patterns: PatternSet, settings: Settings) -> Encoded:
        for row, unit in np.argwhere((patterns.inputs != 0) & (patterns.inputs != 1))[:1].tolist():
            raise UnsuitableError(
                f"{self.title} takes inputs of 0 or 1, but {network.labels[unit]} is "
                f"{patterns.inputs[row, unit]:g} in pattern {patterns.names[row]}",
                pattern=row,
            )
        return super().encode(network, patterns, settings)

    def random_weights(self, network: Network, settings: Settings, draws: Floats) -> Floats:
        """Each output's weights add up to 1."""
        weights = draws * network.present
        rows = weights[: network.n_slots].reshape(network.n_outputs, network.n_inputs)
        rows /= np.maximum(rows.sum(axis=1, keepdims=True), 1e-300)
        return weights
