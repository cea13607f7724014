"""Interactive activation and competition: all units move together, a cycle at a time."""

from typing import NamedTuple

from pdpsim.engine.arrays import Arrays
from pdpsim.engine.compiler import inlined
from pdpsim.engine.settling import Wiring, list_by_sender, settling_kernel
from pdpsim.model.arrays import Floats


class Config(NamedTuple):
    wiring: Wiring
    max: float
    min: float
    rest: float
    decay: float
    estr: float
    alpha: float
    gamma: float
    gb: bool


class State(NamedTuple):
    excitation: Floats
    inhibition: Floats
    outgoing: Floats
    """The weights as [sender, receiver]. Each call of the kernel fills it afresh."""


@inlined
def _prepare(config: Config, state: State, arrays: Arrays) -> None:
    list_by_sender(config.wiring, arrays, state.outgoing)


@inlined
def _send(state: State, arrays: Arrays) -> None:
    """Only units above 0 are heard."""
    n_units = len(arrays.activation)
    for unit in range(n_units):
        state.excitation[unit] = state.inhibition[unit] = 0.0
    for sender in range(n_units):
        a = arrays.activation[sender]
        if a > 0:
            for unit in range(n_units):
                sent = state.outgoing[sender, unit] * a
                state.excitation[unit] += sent if sent > 0 else 0.0
                state.inhibition[unit] += sent if sent < 0 else 0.0


@inlined
def _cycle(config: Config, state: State, arrays: Arrays) -> None:
    _send(state, arrays)
    for unit in range(len(arrays.activation)):
        a, outside = arrays.activation[unit], config.estr * arrays.external[unit]
        excitation = config.alpha * state.excitation[unit]
        inhibition = config.gamma * state.inhibition[unit]
        decay = config.decay * (a - config.rest)
        if config.gb:
            excitation += max(outside, 0.0)
            inhibition += min(outside, 0.0)
            a += excitation * (config.max - a) + inhibition * (a - config.min) - decay
            a = min(max(a, config.min), config.max)
        else:
            net = arrays.net[unit] = excitation + inhibition + outside
            if net > 0:
                a = min(a + net * (config.max - a) - decay, config.max)
            else:
                a = max(a + net * (a - config.min) - decay, config.min)
        state.excitation[unit], state.inhibition[unit] = excitation, inhibition
        arrays.activation[unit] = a


@inlined
def _activity(config: Config, state: State, arrays: Arrays) -> float:
    total = 0.0
    for unit in range(len(arrays.activation)):
        total += max(arrays.activation[unit], 0.0)
    return total


kernel = settling_kernel(_cycle, _activity, _prepare)
