"""Colours and fonts. Positive is orange and negative is blue, a colour-blind-safe pair."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest

import numpy as np
from PySide6.QtGui import QColor, QFont

from pdpsim.figures.text import FontKey, font_of, text_width
from pdpsim.model.arrays import Array, Floats

SHADES = 255


@dataclass(frozen=True)
class Theme:
    is_dark: bool
    window: str
    """The background of the window's frame."""
    paper: str
    """The background of a panel or a figure."""
    tile: str
    """The background of a weight, and the middle of the colour scale."""
    fixed: str
    """The background of a weight that does not learn."""
    border: str
    muted: str
    """Text that matters less."""
    ink: str
    """Ordinary text and lines."""
    accent: str
    positive: str
    negative: str
    error: str
    series: tuple[str, ...]
    """The colours of a chart's curves, in order."""
    em: int = 13
    """The font size in pixels. Every other size follows from it."""

    def font(self, scale: float = 1.0, *, bold: bool = False) -> QFont:
        return font_of(*self._font_key(scale, bold))

    def _font_key(self, scale: float, bold: bool = False) -> FontKey:
        return max(6, round(self.em * scale)), bold

    def widest(self, texts: Iterable[str], scale: float = 1.0) -> float:
        """Letters differ in width, so the longest text need not be the widest: in1 and h10."""
        candidates = nlargest(64, texts, key=len)
        return max((self.width_of(text, scale) for text in candidates), default=0.0)

    def width_of(self, text: str, scale: float = 1.0) -> float:
        return text_width(text, self._font_key(scale))

    @cached_property
    def shades(self) -> Array:
        """The diverging scale as 0xAARRGGBB, from most negative to most positive."""
        stops = np.array([_rgb(c) for c in (self.negative, self.tile, self.positive)])
        along = np.linspace(0, 2, SHADES)
        red, green, blue = (np.interp(along, [0, 1, 2], s).astype(np.uint32) for s in stops.T)
        return np.asarray(0xFF000000 | red << 16 | green << 8 | blue, np.uint32)

    def shade_all(self, values: Floats) -> Array:
        """The colours of values that run from -1 to 1."""
        steps = (np.clip(np.nan_to_num(values), -1, 1) + 1) * (SHADES // 2) + 0.5
        return np.asarray(self.shades[steps.astype(np.intp)])

    @cached_property
    def _grounds_and_inks(self) -> list[tuple[QColor, QColor]]:
        grounds = map(QColor.fromRgba, self.shades.tolist())
        return [(background, ink_on(background)) for background in grounds]

    def shade_and_ink(self, value: float) -> tuple[QColor, QColor]:
        """A value's colour, and the ink that reads on it. They are shared, and must not change."""
        clipped = max(-1.0, min(1.0, value)) if value == value else 0.0
        return self._grounds_and_inks[int((clipped + 1) * (SHADES // 2) + 0.5)]

    def shade(self, value: float) -> QColor:
        return QColor(self.shade_and_ink(value)[0])

    def sign_colour(self, value: float) -> QColor:
        return QColor(self.negative if value < 0 else self.positive)

    def series_colour(self, index: int) -> QColor:
        return QColor(self.series[index % len(self.series)])


def ink_on(background: QColor) -> QColor:
    """Black or white, whichever reads better."""
    brightness = 0.299 * background.red() + 0.587 * background.green() + 0.114 * background.blue()
    return QColor("#14181d" if brightness > 135 else "#ffffff")


def _rgb(name: str) -> tuple[int, int, int]:
    colour = QColor(name)
    return colour.red(), colour.green(), colour.blue()


LIGHT = Theme(
    is_dark=False,
    window="#eef0f3",
    paper="#ffffff",
    tile="#f1f2f4",
    fixed="#d0d4db",
    border="#d5d9df",
    muted="#5d6672",
    ink="#1d232b",
    accent="#0f766e",
    positive="#e8821e",
    negative="#2b6cbf",
    error="#b42318",
    series=("#0f766e", "#b8489a", "#2b6cbf", "#d97706", "#6b7280", "#56a8dc", "#7c5cc4", "#8a8f12"),
)
DARK = Theme(
    is_dark=True,
    window="#15181d",
    paper="#1f232a",
    tile="#2c313a",
    fixed="#4b535f",
    border="#3a404a",
    muted="#a1aab6",
    ink="#e7eaee",
    accent="#3cc5b4",
    positive="#f59e42",
    negative="#5b9df0",
    error="#ff8f85",
    series=("#3cc5b4", "#e48fcf", "#5b9df0", "#f5b042", "#aab2bd", "#9bd6fa", "#b19cf0", "#cdd24f"),
)
