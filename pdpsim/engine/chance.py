"""Random numbers inside a kernel. Their state is part of the run, so a copy draws the same."""

import numpy as np

from pdpsim.engine.arrays import Arrays
from pdpsim.engine.compiler import inlined


@inlined
def uniform(arrays: Arrays) -> float:
    """The next random number in [0, 1), by SplitMix64: the same on every platform."""
    clock = arrays.clock[0]
    clock.random += np.uint64(0x9E3779B97F4A7C15)
    z = clock.random
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((z ^ (z >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@inlined
def pick(arrays: Arrays, count: int) -> int:
    return int(uniform(arrays) * count)
