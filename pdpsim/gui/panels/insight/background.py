"""A panel whose content may take long to work out, and so is found in a thread of its own."""

import logging
import time
import zlib
from concurrent.futures import wait
from html import escape
from typing import ClassVar, Generic, Protocol, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QHideEvent
from PySide6.QtWidgets import QTextBrowser

from pdpsim.figures.figure import Notice
from pdpsim.figures.theme import Theme
from pdpsim.gui.bridge.calculation import POLL_MS, Calculation
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Activity, fault_message
from pdpsim.gui.panels.panel import QUICK_SECONDS, Corner, Panel
from pdpsim.gui.widgets.basics import sentence
from pdpsim.gui.widgets.exporting import table_actions
from pdpsim.model.errors import PdpError
from pdpsim.model.steps import Steps
from pdpsim.model.table import Table
from pdpsim.simulation.snapshot import Snapshot

T = TypeVar("T")
PATIENCE_SECONDS = 0.7
"""An old answer stays up for this long while a new one is found."""


def basis_of_results(snapshot: Snapshot) -> object:
    """Equal for snapshots that give every pattern the same result, whichever one is presented."""
    run = snapshot.run
    return run.network, run.patterns, run.program, run.settings, zlib.crc32(run.weights.data)


def report_fault(controller: Controller, error: BaseException) -> None:
    logging.getLogger("pdpsim").error("A panel failed unexpectedly", exc_info=error)
    controller.message_posted.emit(fault_message(error))


class BackgroundPanel(Panel, Generic[T]):
    """A subclass gives `question`, which is worked out in the background, and shows its answer."""

    corner: ClassVar[Corner] = "bottom left"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.answer: T | None = None
        self._calculation: Calculation[T] | None = None
        self._last_request: object = None
        self._asked_epoch = self._answered_epoch = 0
        self._is_quick = True
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._collect)
        controller.theme_changed.connect(self.redraw)

    def question(self, snapshot: Snapshot) -> Steps[T]:
        """The steps run in another thread, so they must not touch a widget."""
        raise NotImplementedError

    def choices(self) -> object:
        """Whatever the question depends on, besides the snapshot."""
        return None

    def basis(self, snapshot: Snapshot) -> object:
        """What the question depends on in a snapshot. It is asked again when that changes."""
        return snapshot

    def show_answer(self, answer: T) -> None:
        raise NotImplementedError

    def show_notice(self, text: str) -> None:
        if self.figure_view:
            self.figure_view.show_figure(Notice(text))

    @property
    def is_current(self) -> bool:
        return self._calculation is None and self._last_request == (
            self.basis(self.controller.snapshot),
            self.choices(),
        )

    def refresh(self, snapshot: Snapshot) -> None:
        if self._last_request == (request := (self.basis(snapshot), self.choices())):
            return
        if self._calculation is None:
            self._last_request = request
            self._calculation = Calculation(self.question(snapshot), self._is_training_flat_out)
            self._asked_epoch = snapshot.run.epoch
            self._poll.start()
            # A quick answer is waited for, so that it shows in the same frame as the other panels.
            is_awaited = self._is_quick and self.controller.activity is Activity.TRAINING
            if is_awaited and wait([self._calculation.answer], QUICK_SECONDS).done:
                self._collect()
        elif self.controller.activity is not Activity.TRAINING:  # Else none would ever finish.
            self._calculation.is_wanted = False

    def _is_training_flat_out(self) -> bool:
        return self.controller.activity is Activity.TRAINING and not self.controller.speed.rate

    def epoch_shown_for(self, snapshot: Snapshot) -> int:
        return snapshot.run.epoch if self.is_current else self._answered_epoch

    def redraw(self) -> None:
        if self.answer is not None:
            self.show_answer(self.answer)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._calculation:
            self._calculation.is_wanted = False

    def _collect(self) -> None:
        assert self._calculation is not None
        future, spent = self._calculation.answer, time.perf_counter() - self._calculation.began
        is_training = self.controller.activity is Activity.TRAINING
        if not future.done():
            if spent > PATIENCE_SECONDS and not (is_training and self.answer is not None):
                self._give_notice("Working it out…")
            return
        self._poll.stop()
        self._calculation, self._is_quick = None, spent < QUICK_SECONDS + POLL_MS / 1000
        self.shown_epoch = self._answered_epoch = self._asked_epoch
        if future.cancelled():
            self._last_request = None
        elif (error := future.exception()) is None:
            self.answer = future.result()
            self.redraw()
        elif isinstance(error, PdpError):
            self._give_notice(f"{sentence(error.message)}.")
        else:
            self._give_notice("")
            report_fault(self.controller, error)
        # A slow question leaves most of the time to training.
        if not self._is_quick:
            self._next_refresh = max(self._next_refresh, time.perf_counter() + 3 * (spent - 0.03))
        self.follow()

    def _give_notice(self, text: str) -> None:
        self.answer = None
        self.show_notice(text)


class Page(QTextBrowser):
    """Text that keeps its place when it is rewritten. Users' words must be escaped."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setOpenLinks(False)
        self.document().setDocumentMargin(8)
        self._html = ""

    def show_html(self, html: str) -> None:
        if html != self._html:
            self._html, position = html, self.verticalScrollBar().value()
            self.setHtml(html)
            self.verticalScrollBar().setValue(position)

    def show_notice(self, text: str, theme: Theme) -> None:
        self.show_html(f"<p style='color:{theme.muted}'>{escape(text)}</p>")


class Tabular(Protocol):
    def table(self) -> Table: ...


A = TypeVar("A", bound=Tabular)


class PagePanel(BackgroundPanel[A]):
    """Its answer is one page of text, which can be exported as a table."""

    def __init__(self, controller: Controller, page_name: str) -> None:
        super().__init__(controller)
        self.page = Page(page_name)
        self.column.addWidget(self.page)
        self.column.addWidget(self.lag_note, alignment=Qt.AlignmentFlag.AlignRight)

    def show_notice(self, text: str) -> None:
        self.page.show_notice(text, self.controller.theme)

    def export_actions(self) -> list[QAction]:
        if self.answer is None:
            return []
        return table_actions(self, self.controller, self.id, self.answer.table)
