"""Setting weights by hand. A sender of None means the receiver's bias."""

from dataclasses import replace

import numpy as np

from pdpsim.model.arrays import Ints
from pdpsim.model.errors import PdpError
from pdpsim.model.network import Status
from pdpsim.model.values import Key, to_number
from pdpsim.simulation import changes
from pdpsim.simulation.document import Document
from pdpsim.simulation.edits.groups import connect


def set_weight(document: Document, receiver: Key, sender: Key | None, value: float) -> Document:
    """In a network that settles, two units that were never joined are joined first."""
    network = document.need_network().network
    if sender is not None and not (document.program.learns or network.is_one_way):
        ends = network.unit(receiver), network.unit(sender)
        needed = [ends, ends[::-1]] if changes.is_symmetric(document.run) else [ends]
        if any(network.place(*pair) is None for pair in needed):
            document = connect(document, *ends)
    places = changes.both_ways(document.run, _places(document, receiver, sender)).ravel()
    run = changes.with_values(document.run, places, to_number(value, "a weight"))
    new = document.edited("set bias" if sender is None else "set weight", run)
    is_idle = sender is None and not run.program.has_biases
    return new.saying(f"A bias plays no part in {run.program.title}." * is_idle)


def set_bias(document: Document, unit: Key, value: float) -> Document:
    return set_weight(document, unit, None, value)


def set_sigma(document: Document, unit: Key, value: float) -> Document:
    """Set the strength of a knowledge atom, for harmony theory."""
    network = document.need_network().network
    sigmas = list(network.sigmas or [1.0] * network.n_units)
    sigmas[network.unit(unit)] = to_number(value, "a sigma")
    if min(sigmas) < 0:
        raise PdpError(f"expected a sigma of 0 or more, found {min(sigmas):g}")
    run = document.run.with_network(replace(network, sigmas=tuple(sigmas)))
    return document.edited("set sigma", run)


def set_rate(document: Document, receiver: Key, sender: Key | None, rate: float) -> Document:
    """Give one weight its own learning rate. At 0 it coasts on its momentum, as in 1988."""
    places, rate = _places(document, receiver, sender), to_number(rate, "a learning rate")
    if not 0 <= rate <= 1e6:
        raise PdpError(f"a learning rate must be from 0 to 1,000,000, not {rate:g}")
    network = document.network
    if rate or network.learns[places[0]]:
        network = network.with_status(places, Status.LEARNS if rate else Status.FIXED)
    rates = {place: own for place, own in network.own_rates.items() if place != places[0]}
    rates |= {int(places[0]): rate} if rate else {}
    return document.edited("set rate", document.run.with_network(replace(network, own_rates=rates)))


def clamp_output_biases(document: Document, clamped: bool = True) -> Document:
    """Hold the output biases at 0, or let them learn from where they stand."""
    run = changes.with_output_biases(document.need_network(), clamped=clamped)
    return document.edited(f"{'clamp' if clamped else 'free'} output biases", run)


def _places(document: Document, receiver: Key, sender: Key | None) -> Ints:
    return np.array([document.place(receiver, sender)])
