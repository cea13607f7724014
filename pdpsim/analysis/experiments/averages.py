"""Each set's scores, averaged over many runs or many lesions, with 95% intervals."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pdpsim.analysis.curves import blank_nan
from pdpsim.analysis.experiments.summary import Z
from pdpsim.model.arrays import Floats
from pdpsim.model.report import Line
from pdpsim.model.table import Row

MEASURES = {"right": "per cent right", "error": "error per pattern"}
"""The fields of an `Average`, with their labels."""
COLUMNS = [f"{label}{end}" for label in MEASURES.values() for end in ("", " low", " high")]


class Band(NamedTuple):
    """The ends are NaN until there are two values to average."""

    mean: Floats
    low: Floats
    high: Floats


class Average(NamedTuple):
    x: Floats
    """Epochs, or amounts of damage."""
    right: Band
    """In per cent."""
    error: Band
    runs: int

    def line(self, measure: str, label: str, colour: int, dash: int = 0) -> Line:
        mean, low, high = getattr(self, measure)
        return Line(label, self.x, mean, colour, band=(low, high), dash=dash)


def averaged(
    x: Sequence[float], sets: Sequence[str], courses: Sequence[Floats]
) -> dict[str, Average]:
    """A course has the two measures of each set at each x."""
    if not (count := len(courses)):
        return {}
    values = np.array(courses)
    mean = values.mean(axis=0)
    reach = Z * values.std(axis=0, ddof=1) / np.sqrt(count) if count > 1 else np.nan
    ends = np.stack([mean, mean - reach, mean + reach]).clip(0, [100, np.inf])
    return {
        name: Average(np.array(x, float), Band(*ends[..., k, 0]), Band(*ends[..., k, 1]), count)
        for k, name in enumerate(sets)
    }


def rows_of(averages: Mapping[str, Average]) -> Iterator[Row]:
    """The set, x, how many were averaged, and then `COLUMNS`."""
    for name, average in averages.items():
        for x, *values in np.column_stack([average.x, *average.right, *average.error]).tolist():
            yield [name, int(x) if x.is_integer() else x, average.runs, *blank_nan(values)]
