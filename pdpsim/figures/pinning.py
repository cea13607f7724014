"""A figure as a pin for the notebook, and a pin as a picture again."""

import copy

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImage, QImageReader

from pdpsim.figures.export import SHARPNESS, USUAL_SIZE, to_image, written
from pdpsim.figures.figure import Figure
from pdpsim.figures.report import PlotFigure
from pdpsim.model.limits import MAX_PICTURE_SIDE
from pdpsim.model.notebook import Pin

_SMALLEST, _LARGEST = QSize(560, 340), QSize(760, 640)
"""Between these there is room for a figure's key, and its words can be read on a page."""
DAMAGED = "This picture is damaged, and cannot be shown."


def pin_of(
    figure: Figure, method: tuple[str, ...], caption: str = "", size: QSize = USUAL_SIZE
) -> Pin:
    if isinstance(figure, PlotFigure):  # Its seeds and settings go under the picture, not in it.
        figure, method = copy.copy(figure), tuple(filter(None, [figure.caption]))
        figure.caption = ""
    size = size.boundedTo(_LARGEST).expandedTo(_SMALLEST).expandedTo(QSize(*figure.least_size))
    sharpness = min(SHARPNESS, MAX_PICTURE_SIDE / max(size.width(), size.height()))
    png = written(lambda buffer: to_image(figure, size, sharpness).save(buffer, "png"))  # type: ignore[call-overload]
    return Pin(figure.title[:1].upper() + figure.title[1:], png, method, caption)


def image_of(pin: Pin, within: QSize | None = None) -> QImage:
    """A null image if the pixels are damaged."""
    buffer = QBuffer()
    buffer.setData(pin.picture)
    reader = QImageReader(buffer, b"png")  # Unlike QImage's own methods, it lets other threads run.
    reader.setAutoDetectImageFormat(False)
    if within:
        reader.setScaledSize(reader.size().scaled(within, Qt.AspectRatioMode.KeepAspectRatio))
    return reader.read()
