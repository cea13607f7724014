"""The window's icons, as small drawings that take the theme's colour."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

_SOLID = 'fill="{colour}"'
_SHAPES = {
    "train": f'<path d="M5 3v10l8-5z" {_SOLID}/>',
    "stop": f'<path d="M4 4h8v8H4z" {_SOLID}/>',
    "pattern": '<path d="M4 4l4 4-4 4M12 4v8"/>',
    "epoch": '<path d="M2 4l4 4-4 4M6.5 4l4 4-4 4M13.5 4v8"/>',
    "stage": '<path d="M2 13h4V9h4V5h4"/>',
    "test": '<path d="M3 8.5l3.5 3.5L13 4"/>',
    "reset": '<path d="M3.2 6A5.2 5.2 0 1 1 3 9.5M3 2.5V6h3.5"/>',
    "new": '<rect x="2.5" y="2.5" width="11" height="11" rx="2"/>'
    '<path d="M5.5 5.5h.1M8 8h.1M10.5 10.5h.1" stroke-width="2"/>',
    "export": '<path d="M8 2.5V10M5 7l3 3 3-3M3 11v2.5h10V11"/>',
    "enlarge": '<path d="M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10"/>',
    "plus": '<path d="M8 3.5v9M3.5 8h9"/>',
    "close": '<path d="M4 4l8 8M12 4l-8 8"/>',
    "minus": '<path d="M3.5 8h9"/>',
    "app": '<g stroke="none"><rect width="16" height="16" rx="3" fill="#1f232a"/>'
    '<path d="M2 2h6v6H2zM9.5 9.5h4v4h-4z" fill="#f59e42"/></g>'
    '<path d="M10.3 3.8h2.4v2.4h-2.4zM3.2 9.7h3.6v3.6H3.2z" stroke="#5b9df0" '
    'stroke-width="1.2" stroke-linejoin="miter"/>',
}


def icon(name: str, colour: str = "black", pixels: int = 64) -> QIcon:
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><g fill="none" '
        f'stroke="{colour}" stroke-width="1.4" stroke-linecap="round" stroke-linejoin="round">'
        f"{_SHAPES[name].format(colour=colour)}</g></svg>"
    )
    pixmap = QPixmap(pixels, pixels)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(svg.encode()).render(painter)
    return QIcon(pixmap)
