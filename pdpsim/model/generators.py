"""The classic pattern sets, made to order. Only the sets of points are left to chance."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pdpsim.model import point_sets
from pdpsim.model.arrays import Array, Bools, Floats, Ints
from pdpsim.model.errors import PdpError
from pdpsim.model.patterns import PatternSet
from pdpsim.model.values import look_up, to_integer


class Generated(NamedTuple):
    patterns: PatternSet
    input_names: tuple[str, ...] = ()
    output_names: tuple[str, ...] = ()
    hidden: int | None = None
    """The hidden units that the problem is about, if that is not twice its inputs."""


Make = Callable[[int, int], Generated]
"""Takes a size and a seed."""


@dataclass(frozen=True)
class Kind:
    name: str
    meaning: str
    make: Make
    counts: str = "inputs"
    """What its size counts."""
    usual: int = 2
    least: int = 1
    most: int = 16


def _digits(numbers: Ints, base: int, places: int) -> Ints:
    """A row for each number, highest digit first."""
    digits: Ints = numbers[:, None] // base ** np.arange(places)[::-1] % base
    return digits


def _predicate(test: Callable[[Ints], Array], keep: Callable[[Ints], Array] | None = None) -> Make:
    """Pattern m has input j on when bit j of m is set, as in the CHIR paper."""

    def make(size: int, seed: int) -> Generated:
        bits = _digits(np.arange(2**size), 2, size)[:, ::-1]
        bits = bits if keep is None else bits[keep(bits)]
        names = ["p" + "".join(map(str, row)) for row in bits.tolist()]
        return Generated(PatternSet.of(bits, test(bits), names))

    return make


def _even(bits: Ints) -> Array:
    return np.asarray(bits.sum(axis=1) % 2 == 0)


def _mirrored(bits: Ints) -> Array:
    return np.asarray(np.all(bits == bits[:, ::-1], axis=1))


def _clumps(bits: Ints) -> Array:
    return np.asarray(np.sum(np.diff(bits, prepend=0) == 1, axis=1))


def _encoder(size: int, seed: int) -> Generated:
    patterns = PatternSet.of(np.eye(size), np.eye(size), [f"p{k + 1}" for k in range(size)])
    return Generated(patterns, hidden=(size - 1).bit_length())


def _addition(base: int, place_names: tuple[str, ...]) -> Make:
    def make(size: int, seed: int) -> Generated:
        a, b = np.divmod(np.arange(base ** (2 * size)), base**size)
        inputs = np.hstack([_digits(a, base, size), _digits(b, base, size)])
        names = [f"{x}+{y}" for x, y in zip(a, b, strict=True)]
        return Generated(
            PatternSet.of(inputs, _digits(a + b, base, size + 1), names),
            tuple(f"{term}{base**place}" for term in "ab" for place in reversed(range(size))),
            place_names[size::-1],
        )

    return make


def _points(place: Callable[[Bools, np.random.Generator], Floats], hidden: int) -> Make:
    def make(size: int, seed: int) -> Generated:
        is_on = np.arange(size) % 2 == 1
        points = place(is_on, pattern_random(seed)).clip(-1, 1).round(3)
        names = [f"p{k + 1}" for k in range(size)]
        return Generated(PatternSet.of(points, is_on, names), ("x", "y"), ("class",), hidden)

    return make


_BINARY_PLACES = ("ones", "twos", "fours", "eights", "sixteens", "s32", "s64", "s128", "s256")
# fmt: off
KINDS = {kind.name: kind for kind in (
    Kind("and", "On when all inputs are on.", _predicate(lambda b: b.min(axis=1))),
    Kind("or", "On when any input is on.", _predicate(lambda b: b.max(axis=1))),
    Kind("nand", "Off when all inputs are on.", _predicate(lambda b: 1 - b.min(axis=1))),
    Kind("nor", "Off when any input is on.", _predicate(lambda b: 1 - b.max(axis=1))),
    Kind("xor", "On when an odd number of inputs are on.", _predicate(lambda b: ~_even(b))),
    Kind("majority", "On when more than half the inputs are on.",
         _predicate(lambda b: b.mean(axis=1) > 0.5), usual=3),
    Kind("parity", "On when an even number of inputs are on.", _predicate(_even), usual=4),
    Kind("symmetry", "On when the inputs read the same backward.", _predicate(_mirrored), usual=6),
    Kind("parity+symmetry", "Two outputs: parity, then symmetry.",
         _predicate(lambda b: np.column_stack([_even(b), _mirrored(b)])), usual=4),
    Kind("contiguity", "On for two clumps of active inputs, off for three.",
         _predicate(lambda b: _clumps(b) == 2, keep=lambda b: np.isin(_clumps(b), (2, 3))),
         usual=6, least=5),
    Kind("encoder", "One input is on, and the outputs copy it.", _encoder,
         usual=4, least=2, most=1000),
    Kind("addition", "Every sum of two binary numbers.", _addition(2, _BINARY_PLACES),
         counts="bits in each number", most=8),
    Kind("decimal", "Every sum of two decimal numbers, one unit for each digit.",
         _addition(10, ("ones", "tens", "hundreds")), counts="digits in each number", most=2),
    Kind("blobs", "Two clouds of points, which one line can part.", _points(point_sets.blobs, 2),
         counts="points", usual=100, least=4, most=10_000),
    Kind("circle", "Points in a disc, inside a ring of others.", _points(point_sets.circle, 4),
         counts="points", usual=150, least=4, most=10_000),
    Kind("spiral", "Two arms of points, wound round each other.", _points(point_sets.spiral, 16),
         counts="points", usual=200, least=4, most=10_000),
)}
# fmt: on


def generate(name: str, size: int | None = None, seed: int = 1) -> Generated:
    kind = look_up(name, KINDS, "a kind of pattern set")
    size = kind.usual if size is None else size
    return kind.make(to_integer(size, f"the number of {kind.counts}", kind.least, kind.most), seed)


def pattern_random(seed: int) -> np.random.Generator:
    """A stream apart from the one that the same seed gives the starting weights."""
    return np.random.default_rng([seed, 2])


def with_random_targets(patterns: PatternSet, random: np.random.Generator) -> PatternSet:
    """The same inputs, with each target 0 or 1 by the toss of a coin."""
    return replace(patterns, targets=random.random(patterns.targets.shape).round())


def with_random_subset(patterns: PatternSet, count: int, random: np.random.Generator) -> PatternSet:
    """`count` of the patterns are trained on, and the rest are held out."""
    if not 1 <= count <= len(patterns):
        raise PdpError(f"a subset needs from 1 to {len(patterns):,} patterns, not {count:,}")
    held_out = np.ones(len(patterns), bool)
    held_out[np.argsort(random.random(len(patterns)))[:count]] = False
    return replace(patterns, held_out=held_out)


TEST_SHARE = 0.2


def with_test_set(patterns: PatternSet, share: float, random: np.random.Generator) -> PatternSet:
    """About this share of each class is held out, or of each stretch of a quantity's range.

    A sequence is held out whole, and a class's only pattern is not.
    """
    if not 0 < share < 1:
        raise PdpError(f"the share to hold out must be between 0 and 1, such as 0.2, not {share:g}")
    starts = patterns.starts.copy() if patterns.has_sequences else np.ones(len(patterns), bool)
    starts[:1] = True
    if (count := int(starts.sum())) < 2:
        raise PdpError("a test set needs at least two patterns or sequences to choose from")
    # Sorted by target and shuffled within each, so that even steps take a fair share of all.
    targets = patterns.targets[starts]
    order = np.lexsort([random.random(count), *targets.T[::-1]])
    kinds = np.append(0, np.diff(targets[order], axis=0).any(axis=1).cumsum())
    if 2 * len(sizes := np.bincount(kinds)) <= count:
        order = order[sizes[kinds] > 1]
    wanted = min(max(1, round(share * count)), len(order) - 1)
    chosen = np.zeros(count, bool)
    chosen[order[((np.arange(wanted) + 0.5) * len(order) / wanted).astype(int)]] = True
    return replace(patterns, held_out=chosen[np.cumsum(starts) - 1])
