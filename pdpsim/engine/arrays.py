"""What a kernel works on.

Everything about a run's position is kept in arrays, so a kernel can stop anywhere, be copied,
and go on to exactly the same result.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Self

import numpy as np

from pdpsim.engine.lanes import COPIES, Copies
from pdpsim.model.arrays import Array, Bools, Floats, Ints

CLOCK = np.dtype(
    [
        ("epoch", np.int64),  # rises as an epoch starts; when a network settles, as a cycle does
        ("open", np.int64),  # whether a pass over the patterns is under way
        ("position", np.int64),  # how many patterns of this pass are done
        ("phase", np.int64),  # the program's place within one pattern; 0 between patterns
        ("interlude", np.int64),  # set by a program: this pass does not count as an epoch
        ("mix", np.int64),  # set by a program: shuffle this pass whatever the user chose
        ("shuffled", np.int64),  # whether `order` is out of file order
        ("presented", np.int64),  # patterns presented since the start
        ("sum", np.float64),  # of pss so far in this pass; when a network settles, its measure
        ("random", np.uint64),
    ]
)
STATS = np.dtype([("patno", np.int64), ("pss", np.float64), ("tss", np.float64)])


class Arrays(NamedTuple):
    """The changing arrays that every program has. `clock` and `stats` hold one record each."""

    weights: Floats
    activation: Floats
    net: Floats
    error: Floats
    delta: Floats
    target: Floats
    """One for each output; NaN where there is none."""
    external: Floats
    """The input from outside, for units that also receive connections."""
    stats: Array
    clock: Array
    order: Ints
    """The patterns of this pass, in the order of presentation."""
    pattern_error: Floats
    """Each pattern's pss when it was last presented."""


class Spare(NamedTuple):
    """Stands in for the same parts of `Arrays`, with a copy for each of several patterns."""

    activation: Copies
    net: Copies
    error: Copies
    delta: Copies
    target: Copies

    @classmethod
    def like(cls, arrays: Arrays) -> Self:
        sizes = (len(getattr(arrays, name)) for name in cls._fields)
        return cls(*(Copies(aligned(np.zeros((size, COPIES)))) for size in sizes))


class Job(NamedTuple):
    """What one call of a kernel is to do."""

    inputs: Floats
    targets: Floats
    copy_backs: bool
    """Whether an input of -n stands for the activation of unit n."""
    dont_cares: bool
    """Whether a negative target stands for none."""
    rows: Ints
    """The patterns of one pass, unshuffled."""
    edges: Ints
    """Where each sequence starts in `rows`, and where the last ends. Empty if there are none."""
    starts: Bools
    """For each pattern, whether it begins a sequence. Empty if none does."""
    length: int
    """How many patterns make an epoch, or updates a cycle."""
    learn: bool
    shuffle: bool
    ecrit: float
    pause: int
    budget: int
    """The most patterns to present."""
    curve: Floats
    """Receives each epoch's tss, or each cycle's measure. The kernel stops when it is full."""
    activations: Floats
    """If it has rows, receives every unit's activation for each pattern of the pass."""
    first_error: int
    """Errors are sent back as far as this unit. Beyond what learning needs, they are for show."""
    spare: Spare | None = None
    """With this, several patterns go through the network at once. That needs another compiling."""


Kernel = Callable[[Any, Any, Arrays, Job], int]
"""Takes a program's config and state, then these. Gives the point at which it stopped."""


def arrays_in(nest: object, path: str = "") -> Iterator[tuple[str, Array]]:
    """Every array in some nested named tuples, under a dotted name such as "gradients.wed"."""
    if isinstance(nest, np.ndarray):
        yield path[1:], nest
    elif isinstance(nest, tuple):
        for name in getattr(nest, "_fields", ()):
            yield from arrays_in(getattr(nest, name), f"{path}.{name}")


def mapped(nest: Any, change: Callable[[str, Array], Array], path: str = "") -> Any:
    """The same named tuples of arrays, with each array changed."""
    parts = [
        mapped(part, change, f"{path}{name}.")
        if isinstance(part, tuple)
        else change(path + name, part)
        for name, part in zip(nest._fields, nest, strict=True)
    ]
    return nest._make(parts)


def aligned(array: Array) -> Array:
    """A copy in which strips do not straddle cache lines, which can cost a third more."""
    if array.size < 8 or (array.ndim == 1 and array.size < 128) or array.dtype != np.float64:
        return array.copy()
    room = np.empty(array.size + 7)
    start = -room.ctypes.data % 64 // 8
    copy = room[start : start + array.size].reshape(array.shape)
    copy[...] = array
    return copy
