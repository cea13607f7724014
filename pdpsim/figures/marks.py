"""How weights are marked: Hinton squares, heat and numbers, and the legend for them."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter
from shiboken6 import wrapInstance

from pdpsim.figures.figure import LEFT, draw_text, number
from pdpsim.figures.scales import written
from pdpsim.figures.theme import Theme
from pdpsim.model.arrays import Array, Bools, Floats

Style = Literal["squares", "heat", "numbers"]
SMALLEST_SQUARE_CELL = 7
_SCREEN = QPaintEngine.Type.Raster


class Cells(NamedTuple):
    """A grid of weights."""

    values: Floats
    present: Bools
    fixed: Bools


def strength(weights: Floats, scale: float) -> Floats:
    """From -1 to 1, and a half at `scale`. Small weights are in proportion to their size, and
    large ones come ever nearer to the fullest mark, so no weight is ever off the scale."""
    return np.asarray(weights / (np.abs(weights) + scale))


def fill_rects(painter: QPainter, rects: Floats, colour: str | QColor) -> None:
    """Many rectangles, given as rows of x, y, width and height, in one call."""
    if len(rects):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        _draw_all(painter.drawRects, QRectF, rects)


def draw_lines(painter: QPainter, lines: Floats) -> None:
    """Many lines, given as rows of x1, y1, x2 and y2, in one call."""
    if len(lines):
        _draw_all(painter.drawLines, QLineF, lines)


def _draw_all(draw: Callable[..., None], kind: type, rows: Floats) -> None:
    """Qt reads each row of four floats as one shape, which is far quicker than making a list."""
    packed = np.ascontiguousarray(rows, np.float64).reshape(len(rows), 4)
    draw(wrapInstance(packed.ctypes.data, kind), len(packed))


def draw_pixels(painter: QPainter, rect: QRectF, pixels: Array) -> None:
    """Stretch a table of 0xAARRGGBB colours over a rectangle, with sharp edges."""
    if painter.paintEngine().type() != _SCREEN:  # Viewers of SVG and PDF blur a small picture.
        factor = max(1, 1000 // max(pixels.shape))
        pixels = pixels.repeat(factor, 0).repeat(factor, 1)
    pixels = np.ascontiguousarray(pixels, np.uint32)
    height, width = pixels.shape
    painter.drawImage(rect, QImage(pixels.data, width, height, QImage.Format.Format_ARGB32).copy())


def hinton(painter: QPainter, centres: Floats, values: Floats, side: float, theme: Theme) -> None:
    """Area shows size, for values from -1 to 1. Positive is solid, negative hollow, 0 a dot."""

    sides = np.maximum(side * np.sqrt(np.abs(values)), 2.0)
    rims = np.maximum(1.2, sides * 0.22)
    squares = np.column_stack([centres - sides[:, None] / 2, sides, sides])
    holes = squares + rims[:, None] * (1, 1, -2, -2)
    fill_rects(painter, squares[values > 0], theme.positive)
    fill_rects(painter, squares[values < 0], theme.negative)
    fill_rects(painter, holes[(values < 0) & (holes[:, 2] > 0.8)], theme.paper)
    fill_rects(painter, squares[values == 0], theme.muted)


def draw_cells(
    painter: QPainter, rect: QRectF, cells: Cells, scale: float, style: Style, theme: Theme
) -> None:
    n_rows, n_columns = cells.values.shape
    width, height = rect.width() / n_columns, rect.height() / n_rows
    if min(width, height) < SMALLEST_SQUARE_CELL:
        pixels = theme.shade_all(strength(cells.values, scale))
        pixels[~cells.present] = 0
        draw_pixels(painter, rect, pixels)
        return
    rows, columns = np.nonzero(cells.present)
    values, fixed = cells.values[rows, columns], cells.fixed[rows, columns]
    gap = 2 if min(width, height) > theme.em * 1.5 else 1
    corners = np.column_stack([rect.x() + columns * width, rect.y() + rows * height])
    far_corners = np.round(corners + np.array([width, height])) - gap
    tiles = np.column_stack([corners.round(), far_corners - corners.round()])
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setFont(theme.font(0.88))
    text_width, text_height = theme.width_of("−0.00", 0.88), theme.em * 1.05
    fits = width >= text_width and height >= text_height
    if style == "heat" or (style == "numbers" and not fits):
        _heat(painter, tiles, values, scale, fits, theme)
    else:
        fill_rects(painter, tiles[~fixed], theme.tile)
        fill_rects(painter, tiles[fixed], theme.fixed)
        squares, texts = tiles.copy(), tiles.copy()
        if style == "numbers":
            squares = squares[:0]
        elif fits and height >= 2.7 * theme.em:  # The number goes under the square...
            squares[:, 3] -= text_height
            texts[:, 1] += squares[:, 3] - 1
            texts[:, 3] = text_height
        elif fits and width >= height + text_width + 2:  # ...or beside it.
            squares[:, 2] = squares[:, 3]
            texts[:, 0] += squares[:, 2]
            texts[:, 2] -= squares[:, 2]
        else:
            texts = texts[:0]
        if len(squares):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(squares) < 1500)
            centres = squares[:, :2] + squares[:, 2:] / 2
            hinton(painter, centres, strength(values, scale), squares[:, 2:].min() - gap, theme)
        for box, value in zip(texts.tolist(), values.tolist(), strict=False):
            draw_text(painter, QRectF(*box), number(value, whole=True), theme.ink)
    _mark_fixed(painter, tiles[fixed], theme)
    painter.restore()


def _heat(
    painter: QPainter, tiles: Floats, values: Floats, scale: float, numbered: bool, theme: Theme
) -> None:
    strengths = strength(values, scale)
    colours = theme.shade_all(strengths)
    for colour in np.unique(colours):
        fill_rects(painter, tiles[colours == colour], QColor.fromRgba(int(colour)))
    if numbered:
        for box, value, shade in zip(tiles.tolist(), values.tolist(), strengths, strict=True):
            ink = theme.shade_and_ink(shade)[1]
            draw_text(painter, QRectF(*box), number(value, whole=True), ink)
    else:  # A minus sign tells the sign without colour.
        dashes = tiles[values < 0]
        dashes[:, :2] += dashes[:, 2:] * (0.3, 0.5)
        dashes[:, 2:] = dashes[:, 2:] * (0.4, 0) + (0, 1)
        fill_rects(painter, dashes, theme.ink)


def _mark_fixed(painter: QPainter, tiles: Floats, theme: Theme) -> None:
    """A bracket in the corner of each weight that does not learn."""
    if len(tiles):
        arm = min(theme.em * 0.6, tiles[:, 2:].min() / 2.5)
        for size in (arm, 2), (2, arm):
            arms = np.column_stack([tiles[:, :2], np.tile(size, (len(tiles), 1))])
            fill_rects(painter, arms, theme.ink)


def draw_legend(
    painter: QPainter,
    rect: QRectF,
    scale: float,
    style: Style,
    theme: Theme,
    *,
    marks_fixed: bool = True,
) -> None:
    """The scale, then how a fixed, a zero and an absent weight look."""
    side, x = rect.height(), rect.x()
    painter.setFont(theme.font(0.85))

    def label(text: str) -> None:
        nonlocal x
        width = theme.width_of(text, 0.85) + theme.em * 0.5
        draw_text(painter, QRectF(x, rect.y(), width, side), text, theme.muted, LEFT)
        x += width + 4

    def sample(value: float, *, fixed: bool = False) -> None:
        nonlocal x
        grid = np.array([[value]])
        cells = Cells(grid, np.ones(grid.shape, bool), np.full(grid.shape, fixed))
        box = QRectF(x, rect.y(), side, side)
        draw_cells(painter, box, cells, scale, "heat" if style == "heat" else "squares", theme)
        x = box.right() + 1

    for value in -scale, 0, scale / 5, scale, 5 * scale:
        sample(value)
        label(written(value, 2))
    if rect.right() - x > theme.em * 14:
        x += theme.em
        if marks_fixed:
            sample(0, fixed=True)
            label("fixed")
            x += theme.em / 2
        label("blank: no connection")
