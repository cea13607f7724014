"""How wide the pattern table's columns are: as their texts need, and wider if there is room."""

from PySide6.QtWidgets import QTableView

from pdpsim.figures.theme import Theme
from pdpsim.gui.panels.patterns.columns import GROUP_GAP, Column, texts_in
from pdpsim.gui.panels.patterns.model import PatternModel
from pdpsim.gui.panels.patterns.view import measurement


def size_columns(table: QTableView, model: PatternModel, theme: Theme, panel_width: int) -> None:
    columns, patterns = model.columns, model.snapshot.patterns
    em = theme.em
    table.verticalHeader().setDefaultSectionSize(round(1.55 * em))
    table.horizontalHeader().setMinimumHeight(round(2.7 * em))
    aside = " (resting)" if patterns.stage else " (test)" * bool(len(patterns.test_rows))
    widest = theme.widest(name + aside for name in ["pattern", *patterns.names[:500]])
    name_width = min(widest * 1.1 + 1.5 * em, 12 * em)
    is_whole = {
        "inputs": not (patterns.inputs[:100] % 1).any(),
        "hidden": model.snapshot.run.program.has_two_states,
    }
    least = [1.7 * em if is_whole.get(column.group) else 2.5 * em for column in columns[1:]]
    is_scaled = model.scales.is_scaled
    for k, column in enumerate(columns[1:]):
        if column.is_text or (column.unit is not None and is_scaled[column.unit]):
            least[k] = min(max(map(theme.width_of, _samples(model, column))) + 2, 9 * em)
    room = panel_width - name_width - 5 * GROUP_GAP - 3 * em
    stretch = min(1.9, max(1.0, room / max(1.0, sum(least))))
    for k, (column, width) in enumerate(zip(columns, [name_width / stretch, *least], strict=False)):
        is_alone = column.rank == 0 and (k + 1 == len(columns) or columns[k + 1].rank == 0)
        arrow = "↓" * (column.unit is None)
        heading = min(theme.width_of(arrow + column.heading, 0.88) + 5, 6 * em)
        is_tick = column.group == "right"
        width = heading if is_tick else max(width * stretch, 3.8 * em * is_alone, heading)
        table.setColumnWidth(k, round(width) + column.gap)


def _samples(model: PatternModel, column: Column) -> list[str]:
    """Texts as long as any that a column of words or of measurements will show."""
    if column.unit is not None:
        ends = (model.scales.number(column.unit, end) for end in (-1.2345, 0.12345, 1.2345))
        return [measurement(end) for end in ends]
    if column.group == "class":
        return list(model.classes)
    return ["", *texts_in(column, model.snapshot.patterns)[:500]]
