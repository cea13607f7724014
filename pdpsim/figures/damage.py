"""How damage looks in every figure: what is silenced or cut is crossed out."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from pdpsim.figures.marks import SMALLEST_SQUARE_CELL, draw_lines, draw_pixels
from pdpsim.figures.theme import Theme
from pdpsim.model.arrays import Bools


def cross_out(painter: QPainter, rect: QRectF, theme: Theme, cells: Bools | None = None) -> None:
    """A box, or some cells of the grid that fills it. Those too small for a cross are grey."""
    cells = np.ones((1, 1), bool) if cells is None else cells
    if not cells.any():
        return
    size = np.array([rect.width(), rect.height()]) / cells.shape[::-1]
    if size.min() < SMALLEST_SQUARE_CELL:
        draw_pixels(painter, rect, np.where(cells, QColor(theme.muted).rgba(), 0))
        return
    centres = (np.argwhere(cells)[:, ::-1] + 0.5) * size + (rect.x(), rect.y())
    arm = min(size.min() * 0.3, theme.em)
    painter.setPen(QPen(QColor(theme.error), 1.5 if len(centres) < 500 else 0))
    for slant in np.array([(arm, arm), (arm, -arm)]):
        draw_lines(painter, np.hstack([centres - slant, centres + slant]))
