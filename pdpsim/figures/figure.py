"""The base class of the figures, and how they write numbers."""

import math
import re
from abc import ABC, abstractmethod
from functools import lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from pdpsim.figures.text import CENTRE, LEFT, RIGHT, FontKey, draw_text, font_key_of, text_width
from pdpsim.figures.theme import Theme
from pdpsim.model.table import Table

__all__ = ["CENTRE", "LEFT", "RIGHT", "Figure", "Notice", "draw_text"]


class Figure(ABC):
    id: str | None = None
    """What `save figure` calls it. None if that command cannot make it."""
    title = "figure"
    """Names the figure for a screen reader, and its file when it is exported."""
    least_size: tuple[int, int] = (0, 0)
    """An export is made at least this wide and high, so that no name has to be left out."""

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


@lru_cache(maxsize=8192)
def _fitted(text: str, width: int, font_key: FontKey) -> str:
    """A number with fewer digits if it must be, and empty if even that does not fit."""
    if not text or text_width(text, font_key) <= width:
        return text
    if text_width(shorter := _without_leading_zero(text), font_key) <= width:
        return shorter
    places = len(text.partition(".")[2]) - 1
    value = float(text.replace("−", "-"))
    if "e" in text or places < (abs(value) < 1):
        return ""
    return _fitted(f"{value:.{places}f}".replace("-", "−"), width, font_key)


def draw_number(
    painter: QPainter,
    rect: QRectF,
    value: float,
    colour: str | QColor,
    decimals: int = 2,
    *,
    whole: bool = False,
) -> None:
    text = number(value, decimals, whole=whole)
    draw_text(painter, rect, _fitted(text, int(rect.width()) - 1, font_key_of(painter)), colour)


def shaded_number(painter: QPainter, rect: QRectF, value: float, theme: Theme) -> None:
    """A value on its colour. The number is left out where there is no room for it."""
    background, ink = theme.shade_and_ink(value)
    painter.fillRect(rect, background)
    if rect.height() >= 0.75 * theme.em:
        draw_number(painter, rect, value, ink, whole=True)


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


def _without_leading_zero(text: str) -> str:
    return re.sub(r"^(−?)0\.", r"\1.", text)


def round_up(value: float, steps: tuple[float, ...] = (1, 2, 5)) -> float:
    """The next of 1, 2, 5, 10, 20 and so on, or of their tenths."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (*steps, 10) if step * power >= value * (1 - 1e-9))
