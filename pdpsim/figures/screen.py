"""A template's text screen, as its author laid it out."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPainter

from pdpsim.figures.marks import fill_rects
from pdpsim.figures.parts import Kind, Part, PartFigure
from pdpsim.figures.theme import Theme
from pdpsim.model.template import Template
from pdpsim.simulation.screen import Field, fields
from pdpsim.simulation.snapshot import Snapshot

_KINDS: dict[str, Kind] = {
    "weight": "weight",
    "bias": "bias",
    "netinput": "net",
    "activation": "activation",
    "input": "activation",
    "extinput": "input",
    "delta": "delta",
}


class TemplateScreen(PartFigure):
    id = "screen"
    title = "screen"

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._shown: list[Field] = []
        self._cell = QRectF()
        """Where row 0, column 0 is."""

    def fields(self) -> list[Field]:
        """The engine's own numbers, as in 1988; but a hand edit shows in them at once."""
        snapshot = self.snapshot
        run = snapshot.shown if snapshot.run.edited else snapshot.run
        template = snapshot.document.template or Template()
        return [
            field
            for field in fields(template, run, standout=run.settings["standout"])
            if field.row < template.rows and field.column < template.columns and field.text
        ]

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        if self.snapshot.screen_is_clear or not (shown := self.fields()):
            return
        first = min(field.row for field in shown)
        rows = max(field.row for field in shown) - first + 1
        columns = max(field.column + len(field.text) for field in shown)
        rect = rect.adjusted(theme.em * 0.7, theme.em * 0.4, -theme.em * 0.7, -theme.em * 0.4)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setStyleHint(QFont.StyleHint.Monospace)
        font.setPixelSize(100)
        aspect = QFontMetricsF(font).horizontalAdvance("0") / 100
        size = min(rect.width() / columns / aspect, rect.height() / rows / 1.15, 1.5 * theme.em)
        font.setPixelSize(max(4, int(size)))
        painter.setFont(font)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        metrics = QFontMetricsF(font, painter.device())
        width, height = (
            metrics.horizontalAdvance("0" * 100) / 100,
            min(rect.height() / rows, size * 1.35),
        )
        baseline = (height + metrics.capHeight()) / 2
        left = rect.x() + max(0, rect.width() - columns * width) / 2
        self._cell = QRectF(left, rect.y() - first * height, width, height)
        self._shown = shown
        # Drawing whole rows is far quicker than drawing each number. Later items cover earlier.
        characters, is_reversed = np.full((rows, columns), " "), np.zeros((rows, columns), bool)
        for field in shown:
            span = field.row - first, slice(field.column, field.column + len(field.text))
            characters[span], is_reversed[span] = list(field.text), field.reverse
        is_reversed &= characters != " "
        down, across = np.nonzero(is_reversed)
        corners = np.column_stack([left + across * width, rect.y() + down * height + 0.5])
        fill_rects(
            painter,
            np.hstack([corners, np.tile([width, height - 1], (len(down), 1))]),
            theme.negative,
        )
        for colour, chosen in (theme.ink, ~is_reversed), (theme.paper, is_reversed):
            painter.setPen(QColor(colour))
            for row, line in enumerate(np.where(chosen, characters, " ").tolist()):
                painter.drawText(
                    QPointF(left, rect.y() + row * height + baseline), "".join(line).rstrip()
                )

    def _boxes(self) -> Iterator[tuple[Part, QRectF]]:
        """The parts on the screen, the uppermost first."""
        cell = self._cell
        for field in reversed(self._shown):
            part = Part(_KINDS[field.variable], *field.at) if field.variable in _KINDS else None
            if part and part.is_in(self.snapshot.network):
                box = cell.translated(field.column * cell.width(), field.row * cell.height())
                box.setWidth(len(field.text) * cell.width())
                yield part, box

    def part_at(self, point: QPointF) -> Part | None:
        return next((part for part, box in self._boxes() if box.contains(point)), None)

    def rect_of(self, part: Part) -> QRectF | None:
        return next((box for shown, box in self._boxes() if shown == part), None)
