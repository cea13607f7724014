"""Finding a network's own columns in another table, and writing a table that has them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pdpsim.formats import choices as marks
from pdpsim.formats.cells import cell_number
from pdpsim.formats.choices import Choices
from pdpsim.formats.columns import title_of
from pdpsim.formats.guessing import with_marked_columns
from pdpsim.formats.sheet import Sheet
from pdpsim.model.encoding import Encoding, column_values, folded, plain_columns
from pdpsim.model.errors import PdpError, counted, quoted
from pdpsim.model.network import Network
from pdpsim.model.patterns import PatternSet
from pdpsim.model.values import listing


class Match(NamedTuple):
    encoding: Encoding
    choices: Choices
    """Its inputs and targets are in the encoding's order."""
    by_title: bool


def encoding_of(network: Network) -> Encoding:
    """A network that came from no table has a column for each unit, under the unit's name."""
    inputs = plain_columns(network.input_labels)
    targets = plain_columns(network.output_labels, len(inputs))
    return network.encoding or Encoding(inputs, targets, table_width=len(inputs + targets))


def matched(
    sheet: Sheet, network: Network, given: Choices, *, needs_targets: bool = True
) -> Match | None:
    """By title, or by position if one of the two tables has no titles. None if the sheet does not
    have the network's columns, or if `given` chooses others."""
    own = encoding_of(network)
    units = own.by_unit(network.input_labels, network.output_labels)
    found = [(own, _by_title(sheet, own), True), (units, _by_title(sheet, units), True)]
    is_named = any(c.title for c in own.inputs) if network.encoding else any(network.names)
    if (network.encoding or not needs_targets) and not (sheet.header_line and is_named):
        found.append((own, _by_place(sheet, own, needs_targets), False))
    for encoding, places, by_title in found:
        split = len(encoding.inputs)
        inputs, targets = (
            tuple(places[:split]),
            () if -1 in places[split:] else tuple(places[split:]),
        )
        sides = (given.inputs, inputs), (given.targets, targets)
        is_other = any(said and {*said} != {*ours} for said, ours in sides)
        if -1 not in inputs and (targets or not needs_targets) and not is_other:
            classes = frozenset(
                k for k, c in zip(places, encoding.columns, strict=True) if c.classes
            )
            choices = replace(given, inputs=inputs, targets=targets, classes=classes)
            return Match(encoding, _with_other_uses(sheet, encoding, choices), by_title)
    return None


def _by_title(sheet: Sheet, encoding: Encoding) -> list[int]:
    """-1 for a column that is not there. Columns that share a title are taken in order."""
    places = dict[str, list[int]]()
    for k, column in enumerate(sheet.columns):
        places.setdefault(folded(title_of(column)), []).append(k)
    # A saved table calls an untitled column after its place.
    titles = (folded(c.heading) for c in encoding.columns)
    return [(places.get(title) or [-1]).pop(0) for title in titles]


def _by_place(sheet: Sheet, encoding: Encoding, needs_targets: bool) -> list[int]:
    """The sheet may lack the first table's targets, its unused columns, or both."""
    inputs, targets = ({c.place for c in side} for side in (encoding.inputs, encoding.targets))
    whole = set(range(encoding.table_width))
    layouts = [whole, inputs | targets, *([] if needs_targets else [whole - targets, inputs])]
    if not needs_targets:  # Of two layouts with the same width, new rows more likely lack targets.
        layouts[1:3] = layouts[2], layouts[1]
    layout = next((kept for kept in layouts if len(kept) == len(sheet.columns)), set())
    places = {place: k for k, place in enumerate(sorted(layout))}
    return [places.get(column.place, -1) for column in encoding.columns]


def _with_other_uses(sheet: Sheet, encoding: Encoding, choices: Choices) -> Choices:
    places = {column.title: k for k, column in enumerate(sheet.columns) if column.title}
    labels = tuple(places[title] for title in encoding.labels if title in places)
    singles: dict[str, Any] = {
        use: places.get(getattr(encoding, use))
        for use in ("frequency", "sequence")
        if getattr(choices, use) is None
    }
    return with_marked_columns(sheet, replace(choices, labels=choices.labels or labels, **singles))


def mismatch(sheet: Sheet, network: Network, *, needs_targets: bool = True) -> PdpError:
    """Why `matched` found nothing."""
    encoding = encoding_of(network)
    wanted = encoding.columns if needs_targets else encoding.inputs
    pairs = zip(wanted, _by_title(sheet, encoding), strict=False)
    lacking = [quoted(column.title) for column, k in pairs if k < 0 and column.title]
    if sheet.header_line and lacking:
        problem = f"this table lacks the network's {'columns' if len(lacking) > 1 else 'column'} "
        problem += listing(lacking, most=6)
    else:
        problem = (
            f"expected the network's own {counted(len(encoding.inputs), 'input column')} and "
            f"{counted(len(encoding.targets), 'target column')}, in their order; "
            f"found {counted(len(sheet.columns), 'column')}"
        )
    return sheet.error(problem)


def pattern_table(
    patterns: PatternSet, network: Network
) -> tuple[list[str], Iterator[list[object]]]:
    """A header and rows, in the columns' own units, that read back as the same patterns."""
    encoding, table = encoding_of(network), np.hstack([patterns.inputs, patterns.targets])
    if not patterns.has_targets:
        encoding = replace(encoding, targets=())
    parts = np.hsplit(table, np.cumsum([column.width for column in encoding.columns])[:-1])
    classes = (part for part, c in zip(parts, encoding.columns, strict=True) if c.classes)
    is_one_each = all(np.isin(p, (0, 1)).all() and (p.sum(axis=1) == 1).all() for p in classes)
    if encoding.is_plain or not is_one_each:
        encoding = encoding.by_unit(
            network.input_labels, network.output_labels[: patterns.widths[1]]
        )
    mark = marks.TARGET_MARK if encoding.is_plain else marks.SCALED_TARGET_MARK
    titles = [column.heading for column in encoding.columns]
    split = len(encoding.inputs)
    extras = {marks.LABEL_MARK + title: texts for title, texts in patterns.labels.items()}
    if np.any(patterns.frequency != 1):
        extras[marks.FREQUENCY] = patterns.frequency
    if patterns.has_sequences:
        extras[marks.SEQUENCE] = np.cumsum(patterns.starts)
    if len(patterns.test_rows):
        extras[marks.HELD_OUT] = patterns.held_out
    header = ["name", *titles[:split], *(mark + title for title in titles[split:]), *extras]
    values = column_values(encoding.columns, table)
    for k, column in enumerate(encoding.columns):
        words = {cell_number(side, False): side for side in column.sides or () if side.isalpha()}
        values[k] = [words.get(float(value), value) for value in values[k]] if words else values[k]
    columns = [patterns.names, *values, *extras.values()]
    return header, map(list, zip(*columns, strict=True))
