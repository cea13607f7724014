"""The kernel that lets a network settle, cycle after cycle."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pdpsim.engine.arrays import Arrays, Job, Kernel
from pdpsim.engine.compiler import inlined, kernel
from pdpsim.engine.points import BUDGET, EPOCH, PATTERN
from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.network import Network

_1, _2, _3, _4 = map(np.uint64, (1, 2, 3, 4))


Step = Callable[[Any, Any, Arrays], None]


class Wiring(NamedTuple):
    """Each receiver's first sender, its number of slots, and the place of the first of them."""

    first: Ints
    size: Ints
    offset: Ints


def wiring_of(network: Network) -> Wiring:
    return Wiring(network.first, network.count, network.offset)


@inlined
def heard(wiring: Wiring, arrays: Arrays, unit: int, start: int, stop: int) -> float:
    """The sum of weight × activation over a unit's senders from `start` up to `stop`."""
    first = wiring.first[unit]
    start, stop = max(start, first), min(stop, first + wiring.size[unit])
    # Unsigned indices need no check for counting from the end, and four sums overlap in time.
    place, sender = np.uint64(wiring.offset[unit] + start - first), np.uint64(start)
    weights, activation, left = arrays.weights, arrays.activation, stop - start
    a = b = c = d = 0.0
    while left >= 4:
        a += weights[place] * activation[sender]
        b += weights[place + _1] * activation[sender + _1]
        c += weights[place + _2] * activation[sender + _2]
        d += weights[place + _3] * activation[sender + _3]
        place, sender, left = place + _4, sender + _4, left - 4
    while left > 0:
        a += weights[place] * activation[sender]
        place, sender, left = place + _1, sender + _1, left - 1
    return (a + b) + (c + d)


@inlined
def weight(wiring: Wiring, arrays: Arrays, receiver: int, sender: int) -> float:
    """0 where there is no slot."""
    along = sender - wiring.first[receiver]
    has_slot = 0 <= along < wiring.size[receiver]
    return arrays.weights[wiring.offset[receiver] + along] if has_slot else 0.0


@inlined
def list_by_sender(wiring: Wiring, arrays: Arrays, outgoing: Floats) -> None:
    """Fill [sender, receiver], in which what one unit sends lies together and is quick to add."""
    for receiver in range(len(wiring.first)):
        for along in range(wiring.size[receiver]):
            value = arrays.weights[wiring.offset[receiver] + along]
            outgoing[wiring.first[receiver] + along, receiver] = value


@inlined
def _nothing(config: Any, state: Any, arrays: Arrays) -> None:
    pass


def settling_kernel(
    update: Step, measure: Callable[[Any, Any, Arrays], float], prepare: Step = _nothing
) -> Kernel:
    """Make a program's kernel from its steps. Each takes the program's config and state.

    `update` moves some units or all of them. After each cycle, `measure` gives the curve's value.
    `prepare` comes first in each call, since the weights may have been edited between calls.
    The clock counts a cycle as it does an epoch, and an update as it does a pattern.
    """

    def loop(config: Any, state: Any, arrays: Arrays, job: Job) -> int:
        clock, left, cycles = arrays.clock[0], job.budget, 0
        prepare(config, state, arrays)
        while left > 0 and cycles < len(job.curve):
            if not clock.open:
                clock.open, clock.position = 1, 0
                clock.epoch += 1
            if clock.position < job.length:
                update(config, state, arrays)
                clock.position += 1
                clock.presented += 1
                left -= 1
                if job.pause <= PATTERN:
                    clock.sum = measure(config, state, arrays)
                    return PATTERN
            if clock.position >= job.length:
                clock.open = 0
                job.curve[cycles] = clock.sum = measure(config, state, arrays)
                cycles += 1
                if job.pause <= EPOCH:
                    return EPOCH
        return BUDGET

    loop.__qualname__ = update.__module__  # Gives each program its own cache file.
    return kernel(loop)
