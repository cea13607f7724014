"""The report that a student hands in: the notebook and the present model, as a PDF."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from pdpsim.analysis.lesson_work import entries_of, progress_of
from pdpsim.analysis.method import method_lines
from pdpsim.figures.pages import BODY, NOTE, STRONG, Pages, Style
from pdpsim.figures.pinning import DAMAGED, image_of
from pdpsim.figures.report import PlotFigure
from pdpsim.figures.theme import LIGHT
from pdpsim.formats.files import replacing
from pdpsim.formats.pins import picture_size
from pdpsim.model.notebook import LessonWork, Pin, Result
from pdpsim.model.report import Plot, Sheet
from pdpsim.simulation.document import Document

_TITLE, _SECTION = Style(26, bold=True), Style(17, LIGHT.accent, bold=True)
_QUESTION, _METHOD = Style(12, LIGHT.muted), Style(10, LIGHT.muted)
_PIN_SCALE = 0.25
"""A pin is printed at 384 dots to the inch. Two of the usual size then fit on a page."""


def save_report(document: Document, path: Path) -> int:
    """Gives the number of pages."""
    notebook, pages, today = document.notebook, Pages(), date.today()
    name = notebook.student or "No name given"
    pages.text(name, _TITLE)
    project = f" of {document.file.name}" if document.file else ""
    pages.text(f"Report{project}, {today.day} {today:%B %Y}, pdpsim {version('pdpsim')}", NOTE)
    for work in notebook.lessons:
        _lesson(pages, work)
    if notebook.pins:
        _section(pages, "Figures")
    for number, pin in enumerate(notebook.pins, 1):
        _pin(pages, number, pin)
    for number, result in enumerate(notebook.results, 1):
        _result(pages, number, result)
    if lines := method_lines(document):
        _section(pages, "The model as it stands")
        for line in lines:
            pages.text(line, Style(12), keeps_next=True)
    data, count = pages.pdf(f"pdpsim report: {name}", name)
    with replacing(path) as file:
        file.write(data)
    return count


def _section(pages: Pages, title: str) -> None:
    pages.gap(22)
    pages.text(title, _SECTION, keeps_next=True)
    pages.rule()


def _lesson(pages: Pages, work: LessonWork) -> None:
    _section(pages, work.title)
    pages.text(f"{progress_of(work)}.", keeps_next=bool(work.steps))
    entries = list(entries_of(work))
    for k, (role, text) in enumerate(entries, 1):
        has_more = k < len(entries) and entries[k].role != "step"
        pages.gap(9 if role == "step" else 1 if role == "answer" else 4)
        if role == "answer":
            pages.text(text, BODY, quoted=True)
        else:
            style = {"step": STRONG, "label": NOTE}.get(role, _QUESTION)
            pages.text(text, style, keeps_next=has_more and role != "note")


def _pin(pages: Pages, number: int, pin: Pin) -> None:
    def draw(painter: QPainter, rect: QRectF) -> None:
        if (image := image_of(pin)).isNull():  # Unpacked only now, since each is large.
            painter.drawText(rect, DAMAGED)
        else:
            painter.drawImage(rect, image)

    width, height = picture_size(pin.picture)
    pages.picture(width * _PIN_SCALE, height * _PIN_SCALE, draw)
    pages.text(f"Figure {number}. {pin.title}", STRONG, keeps_next=True)
    if pin.caption.strip():
        pages.text(pin.caption.strip(), quoted=True, keeps_next=len(pin.caption) < 500)
    _method(pages, pin.method)
    pages.gap(14)


def _result(pages: Pages, number: int, result: Result) -> None:
    _section(pages, f"Experiment {number}. {result.report.title}")
    _method(pages, result.method)
    for part in result.report.parts:
        pages.gap(8)
        if isinstance(part, Plot):
            height = 320 + 17 * min(12, max(0, len(part.lines) - 4))  # More lines, a taller key.
            pages.picture(720, height, partial(PlotFigure(part).draw, theme=LIGHT))
            pages.allow_break()
        elif isinstance(part, Sheet):
            pages.table(part)
        else:
            pages.text(part, Style(12))


def _method(pages: Pages, lines: Sequence[str]) -> None:
    pages.gap(3)
    pages.text(" ".join(f"{line.removesuffix('.')}." for line in lines), _METHOD, keeps_next=True)
    pages.allow_break()
