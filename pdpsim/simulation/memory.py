"""How much memory the history's copies hold, counting shared arrays once."""

import numpy as np

from pdpsim.engine.arrays import arrays_in
from pdpsim.programs.base.run import Run

Sizes = dict[int, int]
"""Bytes, by the identity of the array that holds them."""

_ARRAY_OVERHEAD = 200


def sizes_of(*things: object) -> Sizes:
    arrays = (thing for thing in things if isinstance(thing, np.ndarray))
    return {id(array): array.nbytes + _ARRAY_OVERHEAD for array in arrays}


def arrays_of(run: Run) -> Sizes:
    patterns = run.patterns
    parts = [vars(run.network), vars(patterns), patterns.labels, vars(patterns).get("sets", {})]
    config = (array for _, array in arrays_in(run.config))
    # Copied first, since the window's thread may fill in a cached property at any moment.
    values = (value for part in parts for value in dict(part).values())
    return sizes_of(*run.changing_arrays, *config, *run.encoded, *patterns.epoch, *values)
