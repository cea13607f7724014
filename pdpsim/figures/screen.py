"""A template's text screen, as its author laid it out."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPainter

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
    "delta": "delta",
}


class TemplateScreen(PartFigure):
    title = "screen"

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._boxes: list[tuple[Part, QRectF]] = []

    def fields(self) -> list[Field]:
        """The engine's own numbers, as in 1988; but a hand edit shows in them at once."""
        snapshot = self.snapshot
        run = (
            snapshot.shown
            if snapshot.run.edited and snapshot.run.pattern is not None
            else snapshot.run
        )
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
        self._boxes = []
        paper, ink = QColor(theme.paper), QColor(theme.ink)
        for field in shown:
            y = rect.y() + (field.row - first) * height
            box = QRectF(left + field.column * width, y, len(field.text) * width, height)
            painter.fillRect(box, paper)  # A later item covers an earlier one.
            if field.reverse:
                blanks = len(field.text) - len(field.text.lstrip())
                painter.fillRect(box.adjusted(blanks * width, 0.5, 0, -0.5), QColor(theme.negative))
            painter.setPen(paper if field.reverse else ink)
            painter.drawText(QPointF(box.x(), y + baseline), field.text)
            if field.variable in _KINDS:
                part = Part(_KINDS[field.variable], *field.at)
                if part.is_in(self.snapshot.network):
                    self._boxes.append((part, box))

    def part_at(self, point: QPointF) -> Part | None:
        return next((part for part, box in reversed(self._boxes) if box.contains(point)), None)

    def rect_of(self, part: Part) -> QRectF | None:
        return next((QRectF(box) for shown, box in reversed(self._boxes) if shown == part), None)
