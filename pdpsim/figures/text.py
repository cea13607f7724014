"""Text that is laid out once and then drawn many times, which is most of a frame's work."""

import threading
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QStaticText

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
_SHARE_OF_SLACK = {LEFT: 0.0, CENTRE: 0.5, RIGHT: 1.0}

FontKey = tuple[int, bool]
"""A size in pixels, and whether it is bold."""


class _Line(NamedTuple):
    text: QStaticText
    width: float
    height: float


@lru_cache(maxsize=64)
def font_of(pixels: int, bold: bool) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font


def font_key_of(painter: QPainter) -> FontKey:
    font = painter.font()
    return font.pixelSize(), font.bold()


@lru_cache(maxsize=8192)
def text_width(text: str, font_key: FontKey) -> float:
    return QFontMetricsF(font_of(*font_key)).horizontalAdvance(text)


def _line(text: str, font_key: FontKey, room: int | None) -> _Line:
    metrics = QFontMetricsF(font_of(*font_key))
    if room is not None:
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
    laid_out = QStaticText(text)
    laid_out.setTextFormat(Qt.TextFormat.PlainText)
    return _Line(laid_out, metrics.horizontalAdvance(text), metrics.height())


class _Layouts(threading.local):
    """A layout belongs to the thread that first draws it, and crashes once that thread is gone."""

    def __init__(self) -> None:
        self.line = lru_cache(maxsize=8192)(_line)


_LAYOUTS = _Layouts()


def draw_text(
    painter: QPainter,
    rect: QRectF,
    text: str,
    colour: str | QColor,
    align: Qt.AlignmentFlag = CENTRE,
) -> None:
    """One line of plain text in a theme's font, shortened with an ellipsis if it must be."""
    if not text:
        return
    font_key, width = font_key_of(painter), rect.width()
    room = None if text_width(text, font_key) <= width + 1 else int(width) + 1
    line = _LAYOUTS.line(text, font_key, room)
    painter.setPen(colour if isinstance(colour, QColor) else _colour_named(colour))
    left = rect.x() + (width - line.width) * _SHARE_OF_SLACK[align]
    top = round(rect.y() + (rect.height() - line.height) / 2)
    painter.drawStaticText(QPointF(left, top), line.text)


def draw_upright(
    painter: QPainter,
    rect: QRectF,
    text: str,
    colour: str | QColor,
    align: Qt.AlignmentFlag = CENTRE,
) -> None:
    """Like `draw_text`, but reading upward. LEFT is then the bottom."""
    painter.save()
    painter.translate(rect.bottomLeft())
    painter.rotate(-90)
    draw_text(painter, QRectF(0, 0, rect.height(), rect.width()), text, colour, align)
    painter.restore()


@lru_cache(maxsize=256)
def _colour_named(name: str) -> QColor:
    return QColor(name)
