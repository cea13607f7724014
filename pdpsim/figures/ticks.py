"""The tick and the cross that say whether a pattern is right."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from pdpsim.figures.theme import Theme

_TICK = [(-4, 0), (-1, 3), (-1, 3), (4, -4)]
_CROSS = [(-3, -3), (3, 3), (-3, 3), (3, -3)]
"""The ends of their lines, in thirteenths of an em. Not every font has these signs."""


def paint_verdict(painter: QPainter, box: QRectF, is_right: bool, theme: Theme) -> None:
    ends = [box.center() + QPointF(*end) * theme.em / 13 for end in (_TICK if is_right else _CROSS)]
    pen = QPen(QColor(theme.accent if is_right else theme.error), theme.em / 8)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen)
    painter.drawLines([QLineF(*ends[:2]), QLineF(*ends[2:])])
    painter.restore()
