"""Making and changing the patterns. The weights and the epoch count stay as they are."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from pdpsim.formats.matching import encoding_of
from pdpsim.model import generators
from pdpsim.model.encoding import in_own_units, plain_columns, scales_of, to_activations
from pdpsim.model.negatives import WORDS, Negatives, copies_back, has_dont_cares
from pdpsim.model.patterns import PatternSet, check_pattern_count, number_table
from pdpsim.model.scaling import fitted
from pdpsim.model.values import Key, full_name, to_integer, to_name, to_number, to_pattern_value
from pdpsim.simulation import changes
from pdpsim.simulation.document import Document
from pdpsim.simulation.edits.network import built_to_fit, name_units
from pdpsim.simulation.edits.starting import how_negatives_are_read, is_untrained


def set_patterns(
    document: Document,
    inputs: ArrayLike,
    targets: ArrayLike | None = None,
    names: Sequence[str] | None = None,
) -> Document:
    """Replace the patterns. The numbers are plain values, never copy-backs or don't-cares."""
    return use_other_patterns(document, PatternSet.of(inputs, targets, names), "set patterns")


def use_patterns(document: Document, patterns: PatternSet, label: str = "set patterns") -> Document:
    stage = tuple(name for name in patterns.stage if name in patterns.labelled_sets)
    if stage != patterns.stage:  # Its labels, or its patterns, have gone.
        patterns = replace(patterns, stage=stage)
    return document.edited(label, changes.with_patterns(document.need_network(), patterns))


def use_other_patterns(document: Document, patterns: PatternSet, label: str) -> Document:
    """For activations that come from no table. Unless most are among the patterns that are here,
    the network's columns say nothing about them, and are forgotten."""
    new, network = use_patterns(document, patterns, label), document.network
    if not network.encoding:
        return new
    before, now = (
        [row.tobytes() for row in np.hstack([each.inputs, each.targets])]
        for each in (document.patterns, patterns)
    )
    if 2 * sum(map({*before}.__contains__, now)) > len(now):
        return new
    if network.encoding.is_plain:
        new.run.network = replace(network, encoding=None)
        return new
    names = tuple(name * (unit in network.hidden) for unit, name in enumerate(network.names))
    new.run.network = replace(network, encoding=None, names=names)
    return new.saying("These patterns are plain activations, so the table's columns are forgotten.")


def read_negatives(document: Document, side: str, meaning: str) -> Document:
    """Have backprop read negative "inputs" or "targets" as "values", "off" or "codes"."""
    side = full_name(side, WORDS, "a side of the patterns")
    chosen = {side: full_name(meaning, WORDS[side], "a meaning")}
    patterns = replace(document.patterns, negatives=document.patterns.negatives._replace(**chosen))
    return use_patterns(document, patterns, f"read negative {side}")


def add_pattern(document: Document, name: str, inputs: ArrayLike, targets: ArrayLike) -> Document:
    """The numbers are in their columns' own units."""
    given, wanted = (number_table(v, "values").reshape(1, -1) for v in (inputs, targets))
    encoding = encoding_of(document.network)
    given, wanted = to_activations(encoding.inputs, given), to_activations(encoding.targets, wanted)
    added = PatternSet.of(given, wanted, [to_name(name)])
    return use_patterns(
        document, document.need_network().patterns.followed_by(added), "add pattern"
    )


def remove_patterns(document: Document, patterns: Iterable[Key]) -> Document:
    rows = [document.patterns.row(key) for key in patterns]
    kept = document.patterns.taking(np.delete(np.arange(len(document.patterns)), rows))
    return use_patterns(document, kept, "remove patterns")


def edit_patterns(
    document: Document, cells: Iterable[tuple[int, int, float | str]], *, codes: bool = False
) -> Document:
    """Set cells of the pattern table, given as (row, column, value).

    Column 0 is the name; the inputs and then the targets follow. The table grows to fit.
    Numbers are in their columns' own units.
    A side's first negative number is a plain value or, with `codes`, a code if it could be one.
    """
    cells, old = list(cells), document.need_network().patterns
    count = max((row + 1 for row, _, _ in cells), default=0)
    new = _padded(old, count)
    names, table = list(new.names), np.hstack([new.inputs, new.targets])
    origin, unit = scales_of(encoding_of(document.network).columns)
    for row, column, value in cells:
        to_integer(row, "a pattern's number")
        if to_integer(column, "a column of the patterns", 0, table.shape[1]) == 0:
            names[row] = to_name(value)
        else:
            k = column - 1
            table[row, k] = (to_pattern_value(value) - origin[k]) / unit[k]
    inputs, targets = (part.copy() for part in np.hsplit(table, [old.widths[0]]))
    new = replace(new, names=tuple(names), inputs=inputs, targets=targets)
    if codes:
        new = _with_first_codes(old, new, document.network.n_units)
    edited = use_patterns(document, new, "edit patterns")
    is_news = new.signed_sides != old.signed_sides
    return edited.saying(how_negatives_are_read(edited.run)) if is_news else edited


def hold_out(document: Document, patterns: Iterable[Key], held_out: bool = True) -> Document:
    """Keep patterns out of training, as a test set; or bring them back."""
    flags = document.patterns.held_out.copy()
    flags[[document.patterns.row(key) for key in patterns]] = held_out
    label = "hold out patterns" if held_out else "train on patterns"
    return use_patterns(document, replace(document.patterns, held_out=flags), label)


def generate(
    document: Document, kind: str, size: int | None = None, seed: int | None = None
) -> Document:
    """Make a classic pattern set, such as `generate("parity", 4)`.

    If the network does not fit it, a plain one that does is built.
    """
    patterns, input_names, output_names, hidden = generators.generate(
        kind, size, _seed(document, seed)
    )
    if patterns.widths == document.patterns.widths:
        new = use_other_patterns(document, patterns, kind)
    else:
        network, program = document.network, document.program
        is_deep = network.n_hidden if network.n_units else program.starts_random
        hidden = (hidden or 2 * patterns.widths[0]) if is_deep else 0
        new = built_to_fit(document, patterns, hidden, kind)
    new = name_units(name_units(new, input_names), output_names, new.network.outputs.start)
    return new.called(f"generate {kind}")


def randomize_targets(document: Document, seed: int | None = None) -> Document:
    """Give every pattern random targets of 0 or 1."""
    patterns = generators.with_random_targets(
        document.need_patterns().patterns, _random(document, seed)
    )
    new = use_patterns(document, patterns, "random targets")
    if encoding := new.network.encoding:
        targets = plain_columns(new.network.output_labels, encoding.table_width)
        new.run.network = replace(new.network, encoding=replace(encoding, targets=targets))
    return new


def hold_test_set(
    document: Document, share: float = generators.TEST_SHARE, seed: int | None = None
) -> Document:
    """Hold out this share of each class as the test set, in place of any earlier one."""
    run, share = document.need_network(), to_number(share, "a share")
    patterns = generators.with_test_set(run.patterns, share, _random(document, seed))
    remark = (
        f"Held out {len(patterns.test_rows):,} of the {len(patterns):,} patterns as a test set."
    )
    if run.presented:
        remark += " The network has already been trained on them: reset it for a fair test."
    elif (old := run.network.encoding) and old.is_scaled and is_untrained(run):
        # No unit has learned a meaning yet, so the scales can still come from the training rows.
        inputs = in_own_units(old.inputs, patterns.inputs)
        targets = in_own_units(old.targets, patterns.targets)
        encoding = fitted(old, inputs[patterns.training_rows], targets[patterns.training_rows])
        patterns = replace(
            patterns,
            inputs=to_activations(encoding.inputs, inputs),
            targets=to_activations(encoding.targets, targets),
        )
        run = replace(run, network=replace(run.network, encoding=encoding))
    return document.edited("hold out a test set", changes.with_patterns(run, patterns)).saying(
        remark
    )


def choose_subset(document: Document, count: int, seed: int | None = None) -> Document:
    """Train on `count` patterns chosen at random, and hold out the rest."""
    count = to_integer(count, "a number of patterns")
    patterns = generators.with_random_subset(document.patterns, count, _random(document, seed))
    return use_patterns(document, patterns, "random subset")


def _seed(document: Document, seed: int | None) -> int:
    return int(document.run.settings["seed"]) if seed is None else to_integer(seed, "a seed")


def _random(document: Document, seed: int | None) -> np.random.Generator:
    return generators.pattern_random(_seed(document, seed))


def set_pattern_count(document: Document, count: int) -> Document:
    """Train on the first `count` patterns and hold out the rest. New ones are all 0."""
    patterns = _padded(document.need_network().patterns, to_integer(count, "a number of patterns"))
    flags = np.arange(len(patterns)) >= count
    return use_patterns(document, replace(patterns, held_out=flags), "set npatterns")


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
