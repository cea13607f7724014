"""Plain text, tables and pictures, flowed over A4 pages and written as a PDF.

All of it is first cut into strips, such as a line of text or a whole picture. The strips are then
dealt onto pages. Each Qt call is short, so the window stays live while another thread does this.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextLayout,
    QTextOption,
)

from pdpsim.figures.export import need_fonts, written
from pdpsim.figures.theme import LIGHT
from pdpsim.model.report import Sheet

# In pixels, at 96 to the inch. A4 is 794 by 1123.
_LEFT, _TOP = 72, 68
WIDTH, HEIGHT = 650, 970
_CELL_PAD, _WIDEST_CELL = 5, 210


class Style(NamedTuple):
    pixels: int
    colour: str = LIGHT.ink
    bold: bool = False

    @property
    def font(self) -> QFont:
        font = QFont(LIGHT.font(self.pixels / LIGHT.em, bold=self.bold))
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        font.setFeature(QFont.Tag("liga"), 0)  # Or a search for "first" would miss its fi.
        return font


BODY, STRONG = Style(13), Style(13, bold=True)
NOTE = Style(11, LIGHT.muted)
_CELL = Style(10)
_CELL_HEAD = Style(10, LIGHT.muted)


class _Line(NamedTuple):
    layout: QTextLayout
    number: int
    style: Style

    @property
    def height(self) -> float:
        return max(1.4 * self.style.pixels, self.layout.lineAt(self.number).height())

    def draw(self, painter: QPainter, x: float, y: float) -> None:
        painter.setPen(QColor(self.style.colour))
        self.layout.lineAt(self.number).draw(painter, QPointF(x, y))


@dataclass
class _Strip:
    height: float
    draw: Callable[[QPainter], object] | None = None
    """It draws from the origin down. A gap has none."""
    keeps_next: bool = False
    """Whether a page should not end after it."""
    heading: Sequence["_Strip"] = ()
    """What goes above it if it begins a page."""


class Pages:
    def __init__(self) -> None:
        need_fonts()
        self._strips: list[_Strip] = []

    def gap(self, height: float) -> None:
        self._strips.append(
            _Strip(height, None, bool(self._strips and self._strips[-1].keeps_next))
        )

    def rule(self) -> None:
        def draw(painter: QPainter) -> None:
            painter.setPen(QColor(LIGHT.border))
            painter.drawLine(QLineF(0, 3, WIDTH, 3))

        self._strips.append(_Strip(10, draw, keeps_next=True))

    def text(
        self, text: str, style: Style = BODY, *, keeps_next: bool = False, quoted: bool = False
    ) -> None:
        """Never taken for markup. Text that is `quoted` is set in, beside a bar."""
        indent = 14 * quoted

        def strip(line: _Line, keeps: bool) -> _Strip:
            def draw(painter: QPainter) -> None:
                if quoted:
                    painter.fillRect(QRectF(2, 0, 2, line.height), QColor(LIGHT.accent))
                line.draw(painter, indent, 1)

            return _Strip(line.height, draw, keeps)

        lines = _wrapped(text, style, WIDTH - indent)
        for k, line in enumerate(lines):  # A first or a last line is not left alone on a page.
            is_tied = len(lines) > 1 and k in (0, len(lines) - 2)
            self._strips.append(strip(line, keeps_next or is_tied))

    def picture(
        self, width: float, height: float, draw: Callable[[QPainter, QRectF], object]
    ) -> None:
        """Centred, made smaller if it must be, and kept with the words under it."""
        scale = min(1, WIDTH / width, 0.8 * HEIGHT / height)

        def placed(painter: QPainter) -> None:
            painter.translate((WIDTH - scale * width) / 2, 0)
            painter.scale(scale, scale)
            draw(painter, QRectF(0, 0, width, height))

        self._strips.append(_Strip(scale * height + 4, placed, keeps_next=True))

    def allow_break(self) -> None:
        self._strips[-1].keeps_next = False

    def table(self, sheet: Sheet) -> None:
        """One that is too wide comes in parts, each with the first column."""
        rows = [*zip(*zip_longest(sheet.header, *sheet.rows, fillvalue=""), strict=True)]
        metrics = QFontMetricsF(_CELL.font)
        widths = [
            min(_WIDEST_CELL, max(map(metrics.horizontalAdvance, ["", *head.split(), *cells])))
            + 2 * _CELL_PAD
            + 2
            for head, *cells in zip(*rows, strict=True)
        ]
        for k, columns in enumerate(_parts(widths)):
            self.text(sheet.title + " (continued)" * bool(k), Style(12, bold=True), keeps_next=True)
            spare = (WIDTH - sum(widths[c] for c in columns)) / len(columns)
            shares = [widths[c] + spare for c in columns]
            heading = _row([rows[0][c] for c in columns], shares, _CELL_HEAD, is_shaded=False)
            heading[-1].keeps_next = True
            self._strips += heading
            for n, cells in enumerate(rows[1:]):
                for strip in _row([cells[c] for c in columns], shares, _CELL, is_shaded=n % 2 == 0):
                    strip.heading = heading if len(heading) < 10 else ()
                    self._strips.append(strip)
            self.gap(10)

    def pdf(self, title: str, footer: str) -> tuple[bytes, int]:
        """The file, and how many pages it has."""
        pages = self._dealt()

        def write(buffer: QBuffer) -> None:
            pdf = QPdfWriter(buffer)
            pdf.setResolution(96)
            pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
            pdf.setPageMargins(QMarginsF())
            pdf.setTitle(title)
            pdf.setCreator("pdpsim")
            with QPainter(pdf) as painter:
                painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
                for number, strips in enumerate(pages, 1):
                    if number > 1:
                        pdf.newPage()
                    _draw_page(painter, strips, footer, f"Page {number} of {len(pages)}")

        return written(write), len(pages)

    def _dealt(self) -> list[list[_Strip]]:
        pages: list[list[_Strip]] = [[]]
        used = 0.0
        for run in self._runs():
            height = sum(strip.height for strip in run)
            for k, strip in enumerate(run):
                needed = height if k == 0 and height <= HEIGHT else strip.height
                if used + needed > HEIGHT and pages[-1]:
                    pages.append([])
                    used = 0
                if not pages[-1] and strip.draw is None:
                    continue
                added = [strip] if pages[-1] else [*strip.heading, strip]
                pages[-1] += added
                used += sum(each.height for each in added)
        return [page for page in pages if page]

    def _runs(self) -> Iterator[list[_Strip]]:
        """Strips that belong on one page."""
        start = 0
        for end, strip in enumerate(self._strips, 1):
            if not strip.keeps_next or end == len(self._strips):
                yield self._strips[start:end]
                start = end


def _wrapped(text: str, style: Style, width: float) -> list[_Line]:
    lines, option = [], QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    for paragraph in text.expandtabs(4).splitlines() or [""]:
        layout = QTextLayout(paragraph, style.font)
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
        layout.endLayout()
        lines += [_Line(layout, number, style) for number in range(layout.lineCount())]
    return lines


def _parts(widths: Sequence[float]) -> list[list[int]]:
    """A table's columns, in groups that fit across the page."""
    parts = [[0]] if widths else []
    for column in range(1, len(widths)):
        if sum(widths[c] for c in parts[-1]) + widths[column] > WIDTH:
            parts.append([0])
        parts[-1].append(column)
    return parts


def _row(
    cells: Sequence[str], widths: Sequence[float], style: Style, *, is_shaded: bool
) -> list[_Strip]:
    """A strip for each of its lines, so that even a very tall row fits."""

    def strip(lines: Sequence[_Line | None], is_first: bool, is_last: bool) -> _Strip:
        height = max(line.height for line in lines if line) + 2 * (is_first + is_last)

        def draw(painter: QPainter) -> None:
            if is_shaded:
                painter.fillRect(QRectF(0, 0, WIDTH, height), QColor(LIGHT.tile))
            for k, line in enumerate(lines):
                if line:
                    line.draw(painter, sum(widths[:k]) + _CELL_PAD, 1 + 2 * is_first)

        return _Strip(height, draw, keeps_next=not is_last)

    wrapped = (_wrapped(c, style, w - 2 * _CELL_PAD) for c, w in zip(cells, widths, strict=True))
    across = list(zip_longest(*wrapped))
    return [strip(lines, k == 0, k == len(across) - 1) for k, lines in enumerate(across)]


def _draw_page(painter: QPainter, strips: Sequence[_Strip], footer: str, number: str) -> None:
    top = float(_TOP)
    for strip in strips:
        if strip.draw:
            painter.save()
            painter.translate(_LEFT, top)
            strip.draw(painter)
            painter.restore()
        top += strip.height
    foot = QRectF(_LEFT, _TOP + HEIGHT + 22, WIDTH, 20)
    painter.setFont(NOTE.font)
    painter.setPen(QColor(NOTE.colour))
    short = QFontMetricsF(NOTE.font).elidedText(footer, Qt.TextElideMode.ElideRight, WIDTH - 130)
    painter.drawText(foot, Qt.AlignmentFlag.AlignLeft, short)
    painter.drawText(foot, Qt.AlignmentFlag.AlignRight, number)
