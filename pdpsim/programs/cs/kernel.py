"""Constraint satisfaction: one unit at a time, picked at random, moves toward more goodness."""

import math
from typing import NamedTuple

from pdpsim.engine.arrays import Arrays
from pdpsim.engine.chance import pick, uniform
from pdpsim.engine.compiler import inlined
from pdpsim.engine.settling import Wiring, heard, settling_kernel, weight
from pdpsim.model.arrays import Array, Floats
from pdpsim.programs.cs.annealing import Schedule

SCHEMA, BOLTZMANN, HARMONY = range(3)
LEAST_CHANCE = 0.00001
ANY_UNIT = -1


class Config(NamedTuple):
    wiring: Wiring
    response: int
    clamp: bool
    istr: float
    estr: float
    kappa: float
    sigmas: Floats
    n_features: int
    schedule: Schedule
    chosen: int = ANY_UNIT
    """The unit to update, when that is not left to chance."""


class State(NamedTuple):
    intinput: Floats
    latest: Array
    """The `unit` and the `temperature` of the last update."""


@inlined
def temperature_at(schedule: Schedule, cycle: int) -> float:
    cycles, temperatures = schedule.cycles, schedule.temperatures
    for k in range(1, len(cycles)):
        if cycle < cycles[k]:
            along = (cycle - cycles[k - 1]) / (cycles[k] - cycles[k - 1])
            return float(temperatures[k - 1] + along * (temperatures[k] - temperatures[k - 1]))
    return float(temperatures[len(cycles) - 1])


@inlined
def chance(net: float, temperature: float) -> float:
    """That a unit comes on."""
    if temperature == 0:
        return 1.0 if net > 0 else 0.0
    logistic = 1 / (1 + math.exp(min(-net / temperature, 50.0)))
    return min(max(logistic, LEAST_CHANCE), 1 - LEAST_CHANCE)


@inlined
def _comes_on(state: State, arrays: Arrays, net: float) -> bool:
    return uniform(arrays) < chance(net, state.latest[0].temperature)


@inlined
def _bias(arrays: Arrays, unit: int) -> float:
    return float(arrays.weights[len(arrays.weights) - len(arrays.net) + unit])


@inlined
def _atom_input(config: Config, arrays: Arrays, atom: int) -> float:
    features = heard(config.wiring, arrays, atom, 0, config.n_features)
    return float(features - config.kappa * config.sigmas[atom])


@inlined
def _harmonious(config: Config, state: State, arrays: Arrays, unit: int) -> float:
    """A unit's next activation in harmony theory."""
    if unit >= config.n_features:
        net = arrays.net[unit] = _atom_input(config, arrays, unit)
        return 1.0 if _comes_on(state, arrays, net) else 0.0
    if arrays.external[unit]:
        return 1.0 if arrays.external[unit] > 0 else -1.0
    support = 0.0
    for atom in range(config.n_features, len(arrays.net)):
        if arrays.activation[atom]:
            support += weight(config.wiring, arrays, atom, unit) * arrays.activation[atom]
    return 1.0 if _comes_on(state, arrays, 2 * support) else -1.0


@inlined
def _next_activation(config: Config, state: State, arrays: Arrays, unit: int) -> float:
    a, outside = float(arrays.activation[unit]), arrays.external[unit]
    if config.response == HARMONY:
        return _harmonious(config, state, arrays, unit)
    if config.clamp and outside:
        return 1.0 if outside > 0 else 0.0
    inside = _bias(arrays, unit) + heard(config.wiring, arrays, unit, 0, len(arrays.net))
    net = float(config.istr * inside + config.estr * outside)
    state.intinput[unit], arrays.net[unit] = inside, net
    if config.response == BOLTZMANN:
        return 1.0 if _comes_on(state, arrays, net) else 0.0
    a += net * (1 - a if net > 0 else a)
    return min(a, 1.0) if a > 1e-100 else 0.0  # Far smaller numbers are slow to multiply.


@inlined
def _update(config: Config, state: State, arrays: Arrays) -> None:
    clock, latest = arrays.clock[0], state.latest[0]
    if config.response != SCHEMA:
        latest.temperature = temperature_at(config.schedule, clock.epoch)
    unit = pick(arrays, len(arrays.net)) if config.chosen == ANY_UNIT else config.chosen
    arrays.activation[unit] = _next_activation(config, state, arrays, unit)
    latest.unit = unit


@inlined
def goodness(config: Config, state: State, arrays: Arrays) -> float:
    n_units, inside, outside = len(arrays.net), 0.0, 0.0
    if config.response == HARMONY:
        for atom in range(config.n_features, n_units):
            if arrays.activation[atom]:
                inside += _atom_input(config, arrays, atom)
        return inside
    for unit in range(n_units):
        a = arrays.activation[unit]
        if a:  # Each pair counts once, by the weight from the later.
            later = heard(config.wiring, arrays, unit, unit + 1, n_units)
            inside += a * (_bias(arrays, unit) + later)
            outside += a * arrays.external[unit]
    return inside if config.clamp else config.istr * inside + config.estr * outside


kernel = settling_kernel(_update, goodness)
