"""What a seed decides: the starting weights, and where the random numbers of a run begin."""

import numpy as np

from pdpsim.model.arrays import Array, Floats
from pdpsim.model.network import Network
from pdpsim.model.parameters import Settings
from pdpsim.programs.base.program import Program


def starting_weights(program: Program, network: Network, settings: Settings) -> Floats:
    return weights_from(program, network, settings, draws_of(settings["seed"], network))


def draws_of(seed: int, network: Network) -> Floats:
    """Every place takes a draw, so that clamping one does not change the start of the others."""
    return np.random.default_rng(seed).random(network.size)


def weights_from(program: Program, network: Network, settings: Settings, draws: Floats) -> Floats:
    """There may be a row of draws for each of several seeds."""
    random = program.random_weights(network, settings, draws)
    weights = np.where(network.trait("random"), random, network.trait("value"))
    for places in network.links:
        weights[..., places] = weights[..., places[:1]]
    return weights


def random_streams(seed: int) -> Array:
    """The first random state of training, and that of tests."""
    return np.random.SeedSequence([seed, 1]).generate_state(2, np.uint64)
