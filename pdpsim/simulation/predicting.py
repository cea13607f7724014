"""The network's answers, as classes or in the targets' own units. The model stays as it is."""

from typing import NamedTuple

import numpy as np

from pdpsim.formats import columns
from pdpsim.formats.choices import Choices
from pdpsim.formats.matching import encoding_of, matched, mismatch
from pdpsim.formats.sheet import Column, Sheet
from pdpsim.model.arrays import Floats
from pdpsim.model.encoding import column_values, to_activations
from pdpsim.model.errors import PdpError, blame, counted
from pdpsim.model.patterns import PatternSet
from pdpsim.model.steps import Steps
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.time_slice import evaluating
from pdpsim.simulation import changes

Cells = list[str | float]


class Predictions(NamedTuple):
    """A table's own columns, then the answers, then `right` if it has targets."""

    header: list[str]
    rows: list[Cells]
    summary: str

    def column(self, title: str = "predicted") -> Cells:
        place = self.header.index(title)
        return [row[place] for row in self.rows]


def answers(run: Run, outputs: Floats) -> dict[str, Cells]:
    """For each row of outputs: under "predicted" or, if there are several, "predicted TITLE"."""
    targets, judge = encoding_of(run.network).targets, run.judge
    if judge.classes and not any(c.classes or c.is_scaled for c in targets):
        return {"predicted": [judge.classes[k] for k in judge.class_of(outputs)]}
    found: list[Cells] = [
        [value if isinstance(value, str) else float(f"{value:.6g}") for value in values]
        for values in column_values(targets, outputs)
    ]
    for k, unit in enumerate(np.cumsum([column.width for column in targets]) - 1):
        if (sides := targets[k].sides) and judge.by_side[unit]:
            found[k] = [sides[int(is_on)] for is_on in outputs[:, unit] > judge.middle[unit]]
    titles = [column.title for column in targets]
    if "" in titles or len({*titles}) < len(titles):
        titles = [str(k + 1) for k in range(len(titles))]
    names = [f"predicted {title}" for title in titles] if len(titles) > 1 else ["predicted"]
    return dict(zip(names, found, strict=True))


def predicting(run: Run, sheet: Sheet) -> Steps[Predictions]:
    """A row with a missing input stays in the table, with no answer."""
    if not run.as_learner().program.takes_targets:
        raise PdpError(f"{run.program.title} has no outputs to answer with")
    if not (match := matched(sheet, run.network, Choices(), needs_targets=False)):
        raise mismatch(sheet, run.network, needs_targets=False)
    encoding, choices, _ = match
    rows = columns.complete_rows(sheet, choices.inputs)
    columns.check_classes(sheet, choices.inputs, encoding.inputs, rows)
    inputs = columns.unit_values(sheet, choices.inputs, encoding.inputs, rows)
    with blame(sheet.source):
        blank = np.zeros((len(rows), run.network.n_outputs))
        patterns = PatternSet.of(to_activations(encoding.inputs, inputs), blank)
        patterns = columns.described(sheet, Choices(sequence=choices.sequence), rows, patterns)
        trial = changes.with_patterns(run, patterns)
    outputs = (yield from evaluating(trial, np.arange(len(rows)), every_unit=False)).outputs
    found, summary = answers(run, outputs), f"Answered {counted(len(rows), 'row')}."
    if choices.targets:
        targets = columns.unit_values(sheet, choices.targets, encoding.targets, rows)
        right = run.judge.right(outputs, to_activations(encoding.targets, np.nan_to_num(targets)))
        right &= ~np.isnan(targets).any(axis=1)  # A class that has no unit cannot be answered.
        is_known = ~np.any([sheet.columns[k].missing[rows] for k in choices.targets], axis=0)
        if is_known.any():
            found["right"] = [int(r) if k else "" for r, k in zip(right, is_known, strict=True)]
            summary += f" {right.sum():,} of {is_known.sum():,} are right."
    if not run.presented:
        summary += " The network has not been trained."
    kept = [k for k, column in enumerate(sheet.columns) if column.title not in found]
    given = zip(*(_cells(sheet.columns[k]) for k in kept), strict=True)
    answered = dict(zip(rows.tolist(), zip(*found.values(), strict=True), strict=True))
    table = [[*cells, *answered.get(row, [""] * len(found))] for row, cells in enumerate(given)]
    summary = f"{summary} {columns.incomplete(sheet, rows)}".strip()
    return Predictions([*map(sheet.heading, kept), *found], table, summary)


def _cells(column: Column) -> Cells:
    """A plain number stays one in a workbook. Text such as 007 or yes stays text."""
    if not column.is_numeric:
        return list(column.cells())
    return [
        cell
        if np.isnan(number)
        or cell.isalpha()
        or (cell[0] == "0" and cell[1:2].isdigit())
        or len(cell) > 15
        else number
        for cell, number in zip(column.cells(), column.numbers.tolist(), strict=True)
    ]
