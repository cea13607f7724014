"""The main window: four areas of panels around the weights, with the settings beside them."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import get_args

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QSplitter, QVBoxLayout, QWidget

from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.panel_ids import PanelId
from pdpsim.gui.bridge.worker import Message, Question
from pdpsim.gui.experiments.open_windows import OpenWindows
from pdpsim.gui.panels.clusters import ClustersPanel
from pdpsim.gui.panels.panel import Corner
from pdpsim.gui.panels.registry import PANELS
from pdpsim.gui.shell.appearance import Appearance
from pdpsim.gui.shell.area import Area
from pdpsim.gui.shell.files import Files
from pdpsim.gui.shell.message_bar import MessageBar
from pdpsim.gui.shell.sidebar import Sidebar
from pdpsim.gui.shell.toolbar import Toolbar
from pdpsim.gui.widgets.basics import commit_typing
from pdpsim.gui.widgets.icons import icon
from pdpsim.gui.widgets.prompts import ask
from pdpsim.model.projections import has_piece

_USUAL_SIZE = QSize(1440, 880)
_MOST_TABS = 4
"""Any more in one area have their titles cut short."""
_USUAL_SHARES = {"rows": (5500, 4500), "top": (5700, 4300), "bottom": (5700, 4300)}


class MainWindow(QMainWindow):
    def __init__(self, home: Path) -> None:
        """`home` is the folder for the user's preferences and recovery copies."""
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(icon("app", pixels=256))
        self.preferences = QSettings(str(home / "window.ini"), QSettings.Format.IniFormat)
        self.controller = controller = Controller(self)
        self.appearance = Appearance(controller, self.preferences)
        self.appearance.apply()
        self.files = Files(self, controller, self.preferences, home / "recovery")
        self.toolbar = Toolbar(controller)
        self.message_bar = MessageBar(controller)
        self.sidebar = Sidebar(controller, self.preferences)
        self.settings_form = self.sidebar.settings_form
        self.panels = {kind.id: kind(controller) for kind in PANELS}
        self.areas = [
            Area(controller, [panel for panel in self.panels.values() if panel.corner == corner])
            for corner in get_args(Corner)
        ]
        self._splitters: dict[str, QSplitter] = {}
        self._may_close = False
        self.experiments = OpenWindows(self, controller)
        self._assemble()
        controller.changed.connect(self._show_title)
        controller.changed.connect(self._fill_empty_area)
        controller.message_posted.connect(self._on_message)
        controller.question_posted.connect(self._ask)
        controller.panel_wanted.connect(self.show_panel)
        if isinstance(clusters := self.panels["clusters"], ClustersPanel):
            clusters.tally.clicked.connect(self.experiments.open_partitions)
        self._load_layout()
        controller.set_theme(controller.theme)

    def _assemble(self) -> None:
        self.addToolBar(self.toolbar)
        top = self._split("top", Qt.Orientation.Horizontal, *self.areas[:2])
        bottom = self._split("bottom", Qt.Orientation.Horizontal, *self.areas[2:])
        body = QHBoxLayout()
        body.setContentsMargins(4, 0, 8, 8)
        body.addWidget(self.sidebar)
        body.addWidget(self._split("rows", Qt.Orientation.Vertical, top, bottom), 1)
        self.setCentralWidget(centre := QWidget())
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.message_bar)
        column.addLayout(body)
        for area in self.areas:
            area.enlarge_button.toggled.connect(partial(self._enlarge, area))

    def _split(self, name: str, orientation: Qt.Orientation, *widgets: QWidget) -> QSplitter:
        splitter = self._splitters[name] = QSplitter(orientation, handleWidth=8)
        splitter.setChildrenCollapsible(False)
        for widget in widgets:
            splitter.addWidget(widget)
        return splitter

    def show_panel(self, panel_id: PanelId, *, focus: bool = False) -> None:
        """Bring a panel to the front, unless this model has no use for it."""
        panel = self.panels[panel_id]
        if panel.companion:
            self.show_panel(panel.companion)
        if not panel.applies_to(self.controller.snapshot):
            return
        for area in self.areas:
            if panel in area.panels:
                area.setCurrentWidget(panel)
            else:
                area.enlarge_button.setChecked(False)
        if focus:
            focusable = (
                w for w in panel.findChildren(QWidget) if w.focusPolicy() & Qt.FocusPolicy.TabFocus
            )
            (panel.focusProxy() or next((w for w in focusable if w.isVisible()), panel)).setFocus()

    def _fill_empty_area(self) -> None:
        """The time course moves to an empty area or, where its own is full, beside the network."""
        snapshot, spare = self.controller.snapshot, self.panels["plot"]
        corners = dict(zip(get_args(Corner), self.areas, strict=True))
        used = Counter(
            p.corner for p in self.panels.values() if p is not spare and p.applies_to(snapshot)
        )
        is_full = used[spare.corner] >= _MOST_TABS and used["top right"] == 1
        usual = "top right" if is_full else spare.corner
        wanted = corners[next((corner for corner in corners if corner not in used), usual)]
        if spare not in wanted.panels:
            wanted.take_over(spare, next(area for area in self.areas if spare in area.panels))

    def toggle_sidebar(self) -> None:
        self.sidebar.setVisible(not self.sidebar.isVisible())

    def restore_layout(self) -> None:
        self.sidebar.show()
        for area in self.areas:
            area.enlarge_button.setChecked(False)
            area.show_first()
        for name, splitter in self._splitters.items():
            splitter.setSizes(_USUAL_SHARES[name])

    def _enlarge(self, chosen: Area, is_enlarged: bool) -> None:
        for area in self.areas:
            area.setVisible(area is chosen or not is_enlarged)
        for name in "top", "bottom":
            row = self._splitters[name]
            row.setVisible(chosen.parent() is row or not is_enlarged)

    def _load_layout(self) -> None:
        self.restore_layout()
        room = self.screen().availableSize()
        self.resize(_USUAL_SIZE.boundedTo(room * 0.92))
        if self.size() != _USUAL_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        if isinstance(geometry := self.preferences.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        for name, splitter in self._splitters.items():
            if isinstance(state := self.preferences.value(f"split/{name}"), QByteArray):
                splitter.restoreState(state)

    def _save_layout(self) -> None:
        for area in self.areas:
            area.enlarge_button.setChecked(False)
        self.preferences.setValue("geometry", self.saveGeometry())
        for name, splitter in self._splitters.items():
            self.preferences.setValue(f"split/{name}", splitter.saveState())
        self.preferences.sync()

    def _show_title(self) -> None:
        document = self.controller.snapshot.document
        name = document.file.name if document.file else document.title
        self.setWindowTitle(f"{name or 'Untitled'}[*] – pdpsim")
        self.setWindowModified(document.unsaved or document.notebook.unsaved)

    def _on_message(self, message: Message) -> None:
        if message.kind == "screen":
            self.show_panel("template")
        elif message.kind == "panel":
            # It waits for the start-up file to end, since the panel may suit only the new model.
            self.controller.call(lambda shell: message, self._show_wanted)
        elif message.kind == "quit":
            self.close()

    def _show_wanted(self, message: Message) -> None:
        if message.projection and has_piece(self.controller.snapshot.network, message.projection):
            with self.message_bar.keeping_message():
                self.controller.pick(message.projection)
        if message.panel:
            self.show_panel(message.panel)

    def _ask(self, question: Question) -> None:
        ask(self, question.text, question.answers, question.reply.set_result)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := [
            Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()
        ]:
            self.open(paths)

    def open(self, paths: list[Path]) -> None:
        """Files of any kind, lessons included."""
        lessons = [path for path in paths if path.suffix.lower() == ".md"]
        for lesson in lessons[:1]:
            self.sidebar.open_lesson(lesson)
        if others := [path for path in paths if path not in lessons]:
            self.files.open(others)

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        commit_typing()
        # Asked first: an edit that ends just now is then in the snapshot that is read next.
        is_editing = self.controller.has_pending_edits or self.experiments.has_unkept_runs
        document = self.controller.worker.snapshot.document
        is_unsaved = document.has_unsaved_work or (is_editing and document.network.n_units)
        if is_unsaved and not self._may_close:
            event.ignore()
            self.controller.stop()
            ask(
                self, "Save your work before closing?", ["Save", "Don't save"], self._answer_closing
            )
            return
        self._save_layout()
        self.controller.close()
        self.files.recovery.close()

    def _answer_closing(self, answer: str | None) -> None:
        if answer == "Save":
            self.experiments.keep_runs()
            self.files.save(then=self.close_without_asking)
        elif answer:
            self.close_without_asking()
