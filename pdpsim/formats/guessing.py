"""Work out what each of a spreadsheet's columns is for."""

import re
from dataclasses import replace

import numpy as np

from pdpsim.formats.columns import HELD_OUT, TARGET_MARK, Choices, classes_of
from pdpsim.formats.sheet import NAME_TITLES, Column, Sheet
from pdpsim.model.network import Network

_SUM_OR_DATE = re.compile(r"\d+([-+*/×_:]\d+)+")
_TARGET_TITLE = re.compile(
    r"target[:\s].*|(target|output|out)s?[\s_]?\d*|class|label", re.IGNORECASE
)


def guess(sheet: Sheet, network: Network | None = None, given: Choices | None = None) -> Choices:
    """Fill in what `given` leaves open, from the titles, the cells and the network's size."""
    given, columns = given or Choices(), sheet.columns
    free = [k for k in range(len(columns)) if k not in given.used]
    if given.inputs and given.targets:
        return given.settled(sheet)
    held_out, name = given.held_out, given.name
    if held_out is None:
        held_out = next((k for k in free if columns[k].title.lower() == HELD_OUT), None)
    free = [k for k in free if k != held_out]
    unclaimed = [k for k in free if k not in given.classes]
    if name is None:
        name = _name_column(sheet, unclaimed)
    last = free[-1:] if not given.targets else []
    free = [
        k for k in free if k != name and not (k in unclaimed and _is_notes(columns[k], k in last))
    ]
    if given.inputs or given.targets:
        inputs, targets = given.inputs or free, given.targets or free
    else:
        classes = replace(given, inputs=tuple(free)).settled(sheet).classes
        inputs, targets = _divided(sheet, free, classes, network)
    found = replace(
        given, inputs=tuple(inputs), targets=tuple(targets), name=name, held_out=held_out
    )
    return found.settled(sheet)


def _name_column(sheet: Sheet, free: list[int]) -> int | None:
    for k in free:
        column = sheet.columns[k]
        is_index = k == 0 and sheet.header_line and not column.title
        if column.title.lower() in NAME_TITLES or is_index:
            return k
    for k in free[:-1]:
        column = sheet.columns[k]
        is_text = not column.is_numeric or all(map(_SUM_OR_DATE.fullmatch, column.sample))
        if is_text and any(column.sample) and _seldom_repeats(column):
            return k
    return None


def _seldom_repeats(column: Column) -> bool:
    return 4 * len(set(column.sample)) > 3 * len(column.sample)


def _is_notes(column: Column, is_last: bool) -> bool:
    """A titled column that is empty, or that holds text which is no use as classes."""
    if not column.title or _TARGET_TITLE.fullmatch(column.title):
        return False
    if column.is_numeric:
        return not (is_last or any(column.sample) or any(column.cells()))
    is_sparse = 2 * sum(map(bool, column.sample)) <= len(column.sample)
    return is_sparse or (_seldom_repeats(column) and not (is_last and len(column.sample) < 30))


def _divided(
    sheet: Sheet, free: list[int], classes: frozenset[int], network: Network | None
) -> tuple[list[int], list[int]]:
    """The input columns and the target columns."""
    titles = {k: sheet.columns[k].title for k in free}
    if network is not None and network.n_units:
        ends = network.input_labels, network.output_labels
        by_name = {title.removeprefix(TARGET_MARK): k for k, title in titles.items()}
        if len(by_name) == len(free) and sorted(by_name) == sorted(ends[0] + ends[1]):
            return [by_name[name] for name in ends[0]], [by_name[name] for name in ends[1]]
    targets = [k for k in free if titles[k].startswith(TARGET_MARK)]
    targets = targets or [k for k in free if _TARGET_TITLE.fullmatch(titles[k])]
    if not targets:
        targets = free[-1:]
        if network is not None and network.n_units and not classes & {*targets}:
            widths = [len(classes_of(sheet, k)) if k in classes else 1 for k in free]
            if sum(widths) == network.n_inputs + network.n_outputs:
                targets = free[int(np.searchsorted(np.cumsum(widths), network.n_inputs)) + 1 :]
    return [k for k in free if k not in targets], targets
