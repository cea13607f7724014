"""What every figure is, and the strokes that they share."""

import math
import re
from abc import ABC, abstractmethod

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from pdpsim.analysis.tables import Table
from pdpsim.figures.theme import Theme, ink_on

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter


class Figure(ABC):
    title = "figure"
    """Names the figure for a screen reader, and its file when it is exported."""

    @abstractmethod
    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        """Draw inside `rect`, which has been filled with the paper's colour."""

    def table(self) -> Table | None:
        """The numbers behind the picture."""
        return None

    def draw(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        painter.save()
        painter.fillRect(rect, QColor(theme.paper))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font())
        self.paint(painter, rect, theme)
        painter.restore()


class Notice(Figure):
    """A few words in place of a figure that has nothing to show."""

    def __init__(self, text: str) -> None:
        self.title = text

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme) -> None:
        painter.setPen(QColor(theme.muted))
        inner = rect.adjusted(2 * theme.em, 0, -2 * theme.em, 0)
        painter.drawText(inner, int(CENTRE) | int(Qt.TextFlag.TextWordWrap), self.title)


def write(
    painter: QPainter,
    rect: QRectF,
    text: str,
    colour: str | QColor,
    align: Qt.AlignmentFlag = CENTRE,
) -> None:
    """One line of plain text, shortened with an ellipsis if it must be."""
    painter.setPen(QColor(colour))
    fitted = painter.fontMetrics().elidedText(
        text, Qt.TextElideMode.ElideRight, int(rect.width()) + 1
    )
    painter.drawText(rect, int(align) | int(Qt.TextFlag.TextDontClip), fitted)


def _fitted(painter: QPainter, width: float, value: float, decimals: int, whole: bool) -> str:
    """With fewer digits if it must be, and empty if even that does not fit."""
    metrics = painter.fontMetrics()
    for places in range(decimals, -1 if abs(value) >= 1 else 0, -1):
        text = number(value, places, whole=whole)
        for form in text, without_leading_zero(text):
            if metrics.horizontalAdvance(form) <= width:
                return form
    return ""


def write_number(
    painter: QPainter,
    rect: QRectF,
    value: float,
    colour: str | QColor,
    decimals: int = 2,
    *,
    whole: bool = False,
) -> None:
    write(painter, rect, _fitted(painter, rect.width() - 1, value, decimals, whole), colour)


def shaded_number(painter: QPainter, rect: QRectF, value: float, theme: Theme) -> None:
    """A value on its colour. The number is left out where there is no room for it."""
    ground = theme.shade(value)
    painter.fillRect(rect, ground)
    if painter.fontMetrics().ascent() <= rect.height() + 1:
        write_number(painter, rect, value, ink_on(ground), whole=True)


def number(value: float, decimals: int = 2, *, whole: bool = False) -> str:
    """A value in about five characters. With `whole`, whole numbers have no decimals."""
    if math.isnan(value):
        return ""
    size = abs(value)
    if size >= 1e5:
        text = f"{size:.0e}".replace("e+0", "e").replace("e+", "e")
    elif whole and size == int(size):
        text = f"{size:.0f}"
    else:
        text = f"{size:.{max(0, decimals - (size >= 10) - (size >= 100))}f}"
    return f"−{text}" if value < 0 and text.strip("0.") else text


def without_leading_zero(text: str) -> str:
    return re.sub(r"^(−?)0\.", r"\1.", text)


def round_up(value: float) -> float:
    """The next of 1, 2, 5, 10, 20 and so on, or of their tenths."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value * (1 - 1e-9))
