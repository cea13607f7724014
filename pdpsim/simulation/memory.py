"""How much memory the history's copies hold, counting shared arrays once."""

import numpy as np

from pdpsim.simulation.run import Run

Sizes = dict[int, int]
"""Bytes, by the identity of the array that holds them."""

_ARRAY_OVERHEAD = 200


def sizes_of(*things: object) -> Sizes:
    arrays = (thing for thing in things if isinstance(thing, np.ndarray))
    return {id(array): array.nbytes + _ARRAY_OVERHEAD for array in arrays}


def arrays_of(run: Run) -> Sizes:
    parts = vars(run.network).values(), vars(run.patterns).values(), run.encoded, run.plan or ()
    return sizes_of(*run.core, *run.own, *(thing for part in parts for thing in part))
