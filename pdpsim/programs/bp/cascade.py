"""The cascade, in which activation builds up over cycles instead of in one forward pass."""

from typing import NamedTuple, Self

import numpy as np

from pdpsim.engine.arrays import Arrays
from pdpsim.engine.compiler import inlined
from pdpsim.engine.vectors import clear, copy
from pdpsim.model.arrays import Array, Floats

# The phases of one pattern. MORE_CYCLES goes on with a cascade that has already been run.
FORWARD, CASCADE, BACKWARD, MORE_CYCLES = range(4)


class Cascade(NamedTuple):
    is_on: bool
    rate: float
    ncycles: int


class Progress(NamedTuple):
    held_inputs: Floats
    """The inputs, while the network finds its resting state without them."""
    counters: Array

    @classmethod
    def of(cls, n_inputs: int) -> Self:
        return cls(np.zeros(n_inputs), np.zeros(1, [("cycle", np.int64), ("last", np.int64)]))


@inlined
def begin_cycle(cascade: Cascade, progress: Progress, arrays: Arrays) -> float:
    """Gives how far this forward pass is to move each net input toward its end value."""
    if not cascade.is_on:
        return 1.0
    phase, counters, held = arrays.clock[0].phase, progress.counters[0], progress.held_inputs
    if phase == FORWARD:  # A cascade starts from the rest that inputs of 0 would bring.
        counters.cycle, counters.last = 0, cascade.ncycles
        copy(arrays.activation, 0, held, 0, len(held))
        clear(arrays.activation[: len(held)])
        return 1.0
    if phase == MORE_CYCLES:
        counters.last = counters.cycle + cascade.ncycles
    counters.cycle += 1
    return cascade.rate


@inlined
def end_cycle(cascade: Cascade, progress: Progress, arrays: Arrays) -> None:
    clock, counters, held = arrays.clock[0], progress.counters[0], progress.held_inputs
    if cascade.is_on and clock.phase == FORWARD:
        copy(held, 0, arrays.activation, 0, len(held))
    clock.phase = CASCADE if cascade.is_on and counters.cycle < counters.last else BACKWARD
