"""The manual's window, and the section of it that F1 opens for whatever is in use."""

import re
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from pdpsim.formats.bundled import data_folder
from pdpsim.formats.files import read_text
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.shell.area import Area
from pdpsim.gui.widgets.basics import action, bring_forward
from pdpsim.gui.widgets.reader import Reader
from pdpsim.gui.widgets.settings_form import SettingsForm


class Topic(NamedTuple):
    page: str
    heading: str = ""
    """The start of a section's heading, without its marks. Empty for the top of the page."""


FIRST_TOPIC = Topic("getting-started", "A first ten minutes")
PANEL_TOPICS: dict[str, Topic] = {
    "weights": Topic("window", "Reading the weights"),
    "weight-table": Topic("window", "Reading the weights"),
    "pictures": Topic("results", "Pictures"),
    "draw": Topic("results", "Drawing a digit"),
    "reading": Topic("words"),
    "clusters": Topic("unsupervised", "Competitive learning"),
    "completion": Topic("unsupervised", "The auto-associator"),
    "template": Topic("files", "Templates"),
    "similarity": Topic(
        "similarity",
    ),
    "plot": Topic("similarity", "Time course"),
    "regions": Topic("regions"),
    "network": Topic("building"),
    "confusion": Topic("results", "The confusion matrix"),
    "mistakes": Topic("results", "Mistakes"),
    "patterns": Topic("window", "Patterns"),
    "annealing": Topic("settling", "Constraint satisfaction"),
    "arithmetic": Topic("understanding", "Arithmetic"),
    "diagnosis": Topic("understanding", "Diagnosis"),
    "hidden": Topic("understanding", "Hidden units"),
    "inrep": Topic("understanding", "CHIR's table"),
    "console": Topic("commands"),
    "curve": Topic("window", "The learning curve"),
}
PROGRAM_TOPICS = {
    "pa": Topic("rules", "Pattern associator"),
    "bp": Topic("rules", "Backprop"),
    "chir": Topic("rules", "CHIR"),
    "iac": Topic("settling", "In the window"),
    "cs": Topic("settling", "In the window"),
    "aa": PANEL_TOPICS["completion"],
    "cl": PANEL_TOPICS["clusters"],
    "ia": PANEL_TOPICS["reading"],
}
WIDGET_TOPICS = {
    "Toolbar": Topic("window", "Training"),
    "Sidebar": Topic("lessons"),
    "CommandDialog": Topic("building"),
    "GenerateDialog": Topic("window", "Patterns"),
    "RandomPatternsDialog": PANEL_TOPICS["completion"],
    "SubsetDialog": Topic("your-data", "A test set"),
    "AddUnitDialog": Topic("settling", "Building a network"),
    "OrderDialog": Topic("building", "The order of classes"),
    "LesionDialog": Topic("damage"),
    "SpreadsheetDialog": Topic("your-data"),
    "AnswersDialog": Topic("your-data", "The model remembers"),
    "TextDialog": Topic("sequences", "Patterns from text"),
    "ExperimentWindow": Topic("experiments", "In the window"),
    "NotebookWindow": Topic("hand-in", "For students"),
    "StudyWindow": Topic("studies"),
    "SweepDialog": Topic("damage", "Sweeping the amount"),
    "TallyDialog": Topic("settling", "Where do many runs end?"),
    "PartitionsDialog": PANEL_TOPICS["clusters"],
}
"""By the name of the widget's class, or of a class that it is made from."""


class Manual(Reader):
    """It has no parent, so that it can be read while a dialog is open."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.setWindowTitle("pdpsim manual")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        room = self.screen().availableSize() * 0.9
        self.resize(QSize(68 * controller.theme.em, 860).boundedTo(room))

    def open_at(self, page: Path, heading: str = "") -> None:
        if not self.read(page):
            return
        bring_forward(self)
        self.go_to_heading(lambda text: text.startswith(heading))


class Help(QObject):
    def __init__(self, window: QWidget, controller: Controller, areas: list[Area]) -> None:
        super().__init__(window)
        self._window, self._controller = window, controller
        self._used: QWidget | None = None
        """The part of the main window that was used last."""
        self.manual = Manual(controller)
        self.destroyed.connect(self.manual.deleteLater)
        self.entry = action(
            window, "&Help on what is in view", self.show, QKeySequence.StandardKey.HelpContents
        )
        for area in areas:
            area.tabBarClicked.connect(partial(self._on_tab, area))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._on_focus)

    def note_use(self, widget: QWidget) -> None:
        self._used = next((w for w in _outwards(widget) if self._topic_of(w)), self._used)

    def show(self) -> None:
        active = QApplication.activeWindow()
        topic = self._topic_of(active) if active else None
        if not topic and self._used and self._used.isVisible():
            topic = self._topic_of(self._used)
        page, heading = topic or FIRST_TOPIC
        self.manual.open_at(data_folder("docs") / f"{page}.md", heading)

    def _on_tab(self, area: Area, index: int) -> None:
        self.note_use(area.panels[index])

    def _on_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if new is None:
            return
        if (window := new.window()) is self._window:
            if old is not None:  # Else the window has only been activated.
                self.note_use(new)
        elif self._topic_of(window) and self.entry not in window.actions():
            window.addAction(self.entry)  # A shortcut works only in the windows that have it.

    def _topic_of(self, widget: QWidget) -> Topic | None:
        program, names = self._controller.snapshot.program, type(widget).__mro__
        if isinstance(widget, Area):
            widget = widget.front
        if isinstance(widget, Panel):
            is_its_own = widget.id in ("network", "curve") and not program.takes_targets
            return PROGRAM_TOPICS.get(program.name) if is_its_own else PANEL_TOPICS.get(widget.id)
        if isinstance(widget, SettingsForm):
            return PROGRAM_TOPICS.get(program.name)
        return next((WIDGET_TOPICS[c.__name__] for c in names if c.__name__ in WIDGET_TOPICS), None)


def _outwards(widget: QWidget) -> list[QWidget]:
    """The widget, its parent, and so on."""
    parent = widget.parentWidget()
    return [widget, *_outwards(parent)] if parent else [widget]


def manual_pages() -> dict[str, dict[Path, str]]:
    """The titles of the pages, under the headings of the manual's contents page."""
    folder = data_folder("docs")
    _, *parts = re.split(r"^\*\*(.+)\*\*$", read_text(folder / "README.md"), flags=re.MULTILINE)
    return {
        heading: {folder / name: title for title, name in re.findall(r"\[(.+?)\]\((.+?)\)", links)}
        for heading, links in zip(parts[::2], parts[1::2], strict=True)
    }
