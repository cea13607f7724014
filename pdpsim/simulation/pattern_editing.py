"""Making and changing the patterns. The weights and the epoch count stay as they are."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from pdpsim.model import generators
from pdpsim.model.negatives import WORDS, Negatives, copies_back, has_dont_cares
from pdpsim.model.patterns import PatternSet, check_pattern_count, number_table
from pdpsim.model.values import Key, full_name, to_integer, to_name, to_pattern_value
from pdpsim.simulation import changes
from pdpsim.simulation.building import Building


class PatternEditing(Building):
    def set_patterns(
        self, inputs: ArrayLike, targets: ArrayLike, names: Sequence[str] | None = None
    ) -> None:
        """Replace the patterns. The numbers are plain values, never copy-backs or don't-cares."""
        self.use_patterns(PatternSet.of(inputs, targets, names))

    def use_patterns(self, patterns: PatternSet, label: str = "set patterns") -> None:
        self._commit(label, changes.with_patterns(self.need_network(), patterns))

    def read_negatives(self, side: str, meaning: str) -> None:
        """Have backprop read negative "inputs" or "targets" as "values", "off" or "codes"."""
        side = full_name(side, WORDS, "a side of the patterns")
        chosen = {side: full_name(meaning, WORDS[side], "a meaning")}
        patterns = replace(self.patterns, negatives=self.patterns.negatives._replace(**chosen))
        self.use_patterns(patterns, f"read negative {side}")

    def add_pattern(self, name: str, inputs: ArrayLike, targets: ArrayLike) -> None:
        given, wanted = (number_table(v, "values").reshape(1, -1) for v in (inputs, targets))
        added = PatternSet.of(given, wanted, [to_name(name)])
        self.use_patterns(self.need_network().patterns.followed_by(added), "add pattern")

    def remove_patterns(self, patterns: Iterable[Key]) -> None:
        rows = [self.patterns.row(key) for key in patterns]
        kept = self.patterns.taking(np.delete(np.arange(len(self.patterns)), rows))
        self.use_patterns(kept, "remove patterns")

    def edit_patterns(
        self, cells: Iterable[tuple[int, int, float | str]], *, codes: bool = False
    ) -> None:
        """Set cells of the pattern table, given as (row, column, value).

        Column 0 is the name; the inputs and then the targets follow. The table grows to fit.
        A side's first negative number is a plain value or, with `codes`, a code if it could be one.
        """
        cells, old = list(cells), self.need_network().patterns
        count = max((row + 1 for row, _, _ in cells), default=0)
        new = _padded(old, count)
        names, table = list(new.names), np.hstack([new.inputs, new.targets])
        for row, column, value in cells:
            to_integer(row, "a pattern's number")
            if to_integer(column, "a column of the patterns", 0, table.shape[1]) == 0:
                names[row] = to_name(value)
            else:
                table[row, column - 1] = to_pattern_value(value)
        inputs, targets = (part.copy() for part in np.hsplit(table, [old.widths[0]]))
        new = replace(new, names=tuple(names), inputs=inputs, targets=targets)
        if codes:
            new = _with_first_codes(old, new, self.network.n_units)
        self.use_patterns(new, "edit patterns")
        if new.signed_sides != old.signed_sides:
            self._tell_negatives()

    def hold_out(self, patterns: Iterable[Key], held_out: bool = True) -> None:
        """Keep patterns out of training, as a test set; or bring them back."""
        flags = self.patterns.held_out.copy()
        flags[[self.patterns.row(key) for key in patterns]] = held_out
        label = "hold out patterns" if held_out else "train on patterns"
        self.use_patterns(replace(self.patterns, held_out=flags), label)

    def generate(self, kind: str, size: int | None = None) -> None:
        """Make a classic pattern set, such as `generate("parity", 4)`.

        If the network does not fit it, a plain one that does is built.
        """
        patterns, input_names, output_names, hidden = generators.generate(kind, size)
        with self.as_one_step(f"generate {kind}"):
            if patterns.widths == self.patterns.widths:
                self.use_patterns(patterns)
            else:
                network = self.network
                is_deep = network.n_hidden if network.n_units else self.rule.starts_random
                hidden = (hidden or 2 * patterns.widths[0]) if is_deep else 0
                self._build_to_fit(patterns, hidden, kind)
            self.name_units(input_names)
            self.name_units(output_names, self.network.outputs.start)

    def randomize_targets(self, seed: int | None = None) -> None:
        """Give every pattern random targets of 0 or 1."""
        patterns = generators.with_random_targets(self.need_patterns().patterns, self._random(seed))
        self.use_patterns(patterns, "random targets")

    def choose_subset(self, count: int, seed: int | None = None) -> None:
        """Train on `count` patterns chosen at random, and hold out the rest."""
        count = to_integer(count, "a number of patterns")
        patterns = generators.with_random_subset(self.patterns, count, self._random(seed))
        self.use_patterns(patterns, "random subset")

    def _random(self, seed: int | None) -> np.random.Generator:
        seed = self.run.settings["seed"] if seed is None else to_integer(seed, "a seed")
        return generators.pattern_random(seed)

    def set_pattern_count(self, count: int) -> None:
        """Train on the first `count` patterns and hold out the rest. New ones are all 0."""
        patterns = _padded(self.need_network().patterns, to_integer(count, "a number of patterns"))
        flags = np.arange(len(patterns)) >= count
        self.use_patterns(replace(patterns, held_out=flags), "set npatterns")


def _with_first_codes(old: PatternSet, new: PatternSet, n_units: int) -> PatternSet:
    """Only a side that had no negative number can change its meaning, so no other number does."""
    inputs, targets = old.negatives
    if "inputs" not in old.signed_sides and copies_back(new.inputs, n_units):
        inputs = "codes"
    if "targets" not in old.signed_sides and has_dont_cares(new.targets):
        targets = "codes"
    return replace(new, negatives=Negatives(inputs, targets))


def _padded(patterns: PatternSet, count: int) -> PatternSet:
    if count <= len(patterns):
        return patterns
    check_pattern_count(count, sum(patterns.widths))
    names = [f"p{row}" for row in range(len(patterns), count)]
    inputs, targets = (np.zeros((len(names), width)) for width in patterns.widths)
    return patterns.followed_by(PatternSet.of(inputs, targets, names))
