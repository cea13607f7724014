"""Which of an experiment's results the notebook keeps, so that a project stays small."""

import math
from dataclasses import replace
from itertools import islice

import numpy as np

from pdpsim.model.notebook import Notebook, Result
from pdpsim.model.table import Table

MAX_RESULTS = 200
MAX_TABLE_CELLS, MAX_CELLS = 100_000, 500_000
"""In the table of one result, and in those of all."""
_NO_TABLE = "The table of runs was too large to keep. The command makes it again."


def with_result(notebook: Notebook, result: Result, table: Table) -> tuple[Notebook, str]:
    """The result takes the place of any twin. Also gives what there was no room for, in words."""
    twins = [old for old in notebook.results if _are_twins(old, result)]
    if any(old.runs > result.runs for old in twins):
        return notebook, ""
    others = [old for old in notebook.results if not _are_twins(old, result)]
    if len(others) >= MAX_RESULTS:
        return notebook, (
            f"These results are not kept, since the notebook already has {MAX_RESULTS}. "
            "Export them, or remove some and run it again."
        )
    used = sum(len(old.table.header) * len([*old.table.rows]) for old in others if old.table)
    most_rows = max(0, min(MAX_TABLE_CELLS, MAX_CELLS - used)) // len(table.header)
    rows, remark = list(islice(table.rows, most_rows + 1)), ""
    if len(rows) <= most_rows:
        cells = tuple(tuple(map(_plain, row)) for row in rows)
        result = replace(result, table=Table(tuple(table.header), cells))
    else:
        result = replace(result, method=(*result.method, _NO_TABLE))
        remark = "The notebook keeps the report. The table of runs is too large for it: use Export."
    return replace(notebook, results=(*others, result), unsaved=True), remark


def _are_twins(old: Result, new: Result) -> bool:
    """The same experiment gives the same report, unless it was stopped.

    The method alone would not tell, since it does not list weights that were set by hand.
    """
    method = tuple(line for line in old.method if line != _NO_TABLE)
    if not (old.is_complete and new.is_complete):
        return method == new.method
    # Two commands can mean the same: a form spells out what a typed one leaves to the model.
    return method[1:] == new.method[1:] and str(old.report) == str(new.report)


def _plain(cell: object) -> str | float:
    """A cell as a project file can hold it."""
    cell = cell.item() if isinstance(cell, np.generic) else cell
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    return cell + 0 if isinstance(cell, int | float) and math.isfinite(cell) else str(cell)
