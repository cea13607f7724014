"""A figure as a PNG, SVG or PDF file. Exports are always on white, for print."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import (
    QGuiApplication,
    QImage,
    QImageWriter,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from pdpsim.figures.figure import Figure
from pdpsim.figures.theme import LIGHT
from pdpsim.formats.files import IS_WINDOWS, replacing
from pdpsim.model.errors import PdpError

USUAL_SIZE = QSize(760, 460)
SHARPNESS = 3


def to_image(figure: Figure, size: QSize = USUAL_SIZE, sharpness: float = SHARPNESS) -> QImage:
    size = size.expandedTo(QSize(*figure.least_size))
    image = QImage(size * sharpness, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(sharpness)
    _draw(figure, image, size)
    return image


def save_figure(figure: Figure, path: Path, size: QSize = USUAL_SIZE) -> None:
    if (writer := _WRITERS.get(path.suffix.lower())) is None:
        raise PdpError("expected a name that ends in .png, .svg or .pdf", path)
    data = written(
        lambda buffer: writer(figure, buffer, size.expandedTo(QSize(*figure.least_size)))
    )
    with replacing(path) as file:
        file.write(data)


def written(write: Callable[[QBuffer], object]) -> bytes:
    """The file that a function draws into a buffer."""
    need_fonts()
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def need_fonts() -> None:
    """Fonts need an application, even with no window."""
    if QGuiApplication.instance() is None:
        QApplication.setDesktopSettingsAware(False)  # A figure is the same on any desktop.
        # Offscreen needs no display, but on Windows it has no fonts.
        QApplication(["pdpsim", "-platform", "windows" if IS_WINDOWS else "offscreen"])


def _draw(figure: Figure, device: QPaintDevice, size: QSize) -> None:
    with QPainter(device) as painter:
        figure.draw(painter, QRectF(0, 0, size.width(), size.height()), LIGHT)


def _png(figure: Figure, buffer: QBuffer, size: QSize) -> None:
    QImageWriter(buffer, b"png").write(to_image(figure, size))


def _svg(figure: Figure, buffer: QBuffer, size: QSize) -> None:
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    svg.setOutputDevice(buffer)
    svg.setResolution(96)
    svg.setSize(size)
    svg.setViewBox(QRectF(0, 0, size.width(), size.height()))
    svg.setTitle(figure.title)
    svg.setDescription("")
    _draw(figure, svg, size)


def _pdf(figure: Figure, buffer: QBuffer, size: QSize) -> None:
    pdf = QPdfWriter(buffer)
    pdf.setResolution(96)
    points = QSizeF(size) * (72 / 96)
    pdf.setPageSize(
        QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    pdf.setPageMargins(QMarginsF())
    pdf.setTitle(figure.title)
    _draw(figure, pdf, size)


_WRITERS: dict[str, Callable[[Figure, QBuffer, QSize], None]] = {
    ".png": _png,
    ".svg": _svg,
    ".pdf": _pdf,
}
