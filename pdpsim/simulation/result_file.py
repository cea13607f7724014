"""An experiment's result as part of a project file, and back."""

from collections.abc import Sequence

import numpy as np

from pdpsim.formats.pdp import Archive, LineHeader, PlotHeader, ResultHeader, SheetHeader, expect
from pdpsim.model.arrays import Array
from pdpsim.model.notebook import Result
from pdpsim.model.report import Line, Part, Plot, Report, Sheet
from pdpsim.model.table import Table
from pdpsim.simulation.results import MAX_RESULTS

_PLOT_FIELDS = [name for name in PlotHeader.__struct_fields__ if name not in ("lines", "marks")]


def results_parts(results: Sequence[Result]) -> tuple[tuple[ResultHeader, ...], dict[str, Array]]:
    """Their headers, and the points of each plot by their name in the file."""
    headers, arrays = [], {}
    for k, result in enumerate(results):
        report, (columns, rows) = result.report, result.table or Table((), ())
        for n, part in enumerate(report.parts):
            if isinstance(part, Plot):
                values = (v for line in part.lines for v in (line.x, line.y, *(line.band or ())))
                arrays[f"results/{k}/{n}"] = np.concatenate([np.zeros(0), *values])
        parts = tuple(map(_part_header, report.parts))
        about = report.title, parts, report.caption, result.method, result.runs, result.is_complete
        headers.append(ResultHeader(*about, tuple(columns), tuple(map(tuple, rows))))
    return tuple(headers), arrays


def read_results(archive: Archive) -> tuple[Result, ...]:
    headers, results = archive.header.notebook.results, []
    expect(len(headers) <= MAX_RESULTS, "it has too many results")
    for k, header in enumerate(headers):
        parts = [_part(archive, f"results/{k}/{n}", part) for n, part in enumerate(header.parts)]
        _check_rows(header.columns, header.rows)
        table = Table(header.columns, header.rows) if header.columns else None
        report = Report(header.title, parts, header.caption)
        results.append(Result(report, header.method, table, header.runs, header.is_complete))
    return tuple(results)


def _part_header(part: Part) -> str | SheetHeader | PlotHeader:
    if isinstance(part, str):
        return str(part)
    if isinstance(part, Sheet):
        rows = tuple(tuple(map(str, row)) for row in part.rows)
        return SheetHeader(part.title, tuple(map(str, part.header)), rows)
    lines = tuple(
        LineHeader(str(n.label), len(n.x), int(n.colour), n.published, bool(n.band), int(n.dash))
        for n in part.lines
    )
    marks = tuple((float(x), text) for x, text in part.marks.items())
    return PlotHeader(lines=lines, marks=marks, **{n: getattr(part, n) for n in _PLOT_FIELDS})


def _part(archive: Archive, name: str, header: str | SheetHeader | PlotHeader) -> Part:
    if isinstance(header, str):
        return header
    if isinstance(header, SheetHeader):
        expect(header.header, "a result's table has no columns")
        _check_rows(header.header, header.rows)
        return Sheet(header.title, header.header, header.rows)
    shapes = [(4 if line.has_band else 2, line.points) for line in header.lines]
    values, lines = archive.array(name, np.float64, sum(a * b for a, b in shapes)), []
    for line, (rows, points) in zip(header.lines, shapes, strict=True):
        own, values = np.split(values, [rows * points])
        x, y, *ends = own.reshape(rows, points)
        band = (ends[0], ends[1]) if ends else None
        lines.append(Line(line.label, x, y, line.colour, line.published, band, line.dash))
    fields = {name: getattr(header, name) for name in _PLOT_FIELDS}
    return Plot(lines=lines, marks=dict(header.marks), **fields)


def _check_rows(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    expect(all(len(row) == len(header) for row in rows), "a row of a result is the wrong length")
