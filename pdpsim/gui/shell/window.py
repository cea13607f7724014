"""The main window: four areas of panels around the weights, with the settings beside them."""

from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QByteArray, QPoint, QRect, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QVBoxLayout, QWidget

from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.panel_ids import PanelId
from pdpsim.gui.bridge.worker import Message, Question
from pdpsim.gui.experiments.open_windows import OpenWindows
from pdpsim.gui.panels.clusters import ClustersPanel
from pdpsim.gui.panels.registry import PANELS
from pdpsim.gui.shell.appearance import Appearance
from pdpsim.gui.shell.files import Files
from pdpsim.gui.shell.help import Help
from pdpsim.gui.shell.message_bar import MessageBar
from pdpsim.gui.shell.quarters import Quarters
from pdpsim.gui.shell.sidebar import Sidebar
from pdpsim.gui.shell.toolbar import Toolbar
from pdpsim.gui.widgets.basics import commit_typing
from pdpsim.gui.widgets.icons import icon
from pdpsim.gui.widgets.prompts import DISCARD, ask
from pdpsim.model.projections import has_piece

_USUAL_SIZE = QSize(1440, 880)


class MainWindow(QMainWindow):
    def __init__(self, home: Path) -> None:
        """`home` is the folder for the user's preferences and recovery copies."""
        super().__init__()
        # Left alone, Python looks for garbage in whichever thread is running. Doing so in another
        # thread than the window's can crash Qt, as when a dialog is just closing.
        self._collector = GarbageCollector(interval=0.25)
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
        self.quarters = Quarters(controller, list(self.panels.values()))
        self.areas = self.quarters.areas
        self._may_close = False
        self.experiments = OpenWindows(self, controller, self._room_beside_lesson)
        self.help = Help(self, controller, self.areas)
        self._assemble()
        controller.changed.connect(self._show_title)
        controller.message_posted.connect(self._on_message)
        controller.question_posted.connect(self._ask)
        controller.panel_wanted.connect(self.show_panel)
        if isinstance(clusters := self.panels["clusters"], ClustersPanel):
            clusters.tally.clicked.connect(self.experiments.open_partitions)
        self._load_layout()
        controller.set_theme(controller.theme)

    def _assemble(self) -> None:
        self.addToolBar(self.toolbar)
        body = QHBoxLayout()
        body.setContentsMargins(4, 0, 8, 8)
        body.addWidget(self.sidebar)
        body.addWidget(self.quarters, 1)
        self.setCentralWidget(centre := QWidget())
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.message_bar)
        column.addLayout(body)

    def show_panel(self, panel_id: PanelId, *, focus: bool = False) -> None:
        """Bring a panel to the front, unless this model has no use for it."""
        panel = self.panels[panel_id]
        if panel.companion:
            self.show_panel(panel.companion)
        if not panel.applies_to(self.controller.snapshot):
            return
        self.quarters.show_panel(panel)
        self.help.note_use(panel)
        if focus:
            focusable = (
                w for w in panel.findChildren(QWidget) if w.focusPolicy() & Qt.FocusPolicy.TabFocus
            )
            (panel.focusProxy() or next((w for w in focusable if w.isVisible()), panel)).setFocus()

    def _room_beside_lesson(self) -> QRect | None:
        """A lesson's experiment must not hide the questions about it."""
        corner = self.quarters.mapToGlobal(QPoint(0, 0))
        return QRect(corner, self.quarters.size()) if self.sidebar.lesson else None

    def toggle_sidebar(self) -> None:
        self.sidebar.setVisible(not self.sidebar.isVisible())

    def restore_layout(self) -> None:
        self.sidebar.show()
        self.quarters.restore()

    def _load_layout(self) -> None:
        """The first time, it fills the screen."""
        self.restore_layout()
        self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize() * 0.92))
        if isinstance(geometry := self.preferences.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        else:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.quarters.load(self.preferences)

    def _save_layout(self) -> None:
        self.preferences.setValue("geometry", self.saveGeometry())
        self.quarters.save(self.preferences)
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
        elif message.kind == "lesson":
            # So does a lesson, which would otherwise stop the job that is opening it.
            self.controller.call(lambda shell: Path(message.text), self.sidebar.open_lesson)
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
        self.files.open(paths)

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
            ask(self, "Save your work before closing?", ["Save", DISCARD], self._answer_closing)
            return
        self._save_layout()
        self.controller.close()
        self.files.recovery.close()
        self.help.manual.close()

    def _answer_closing(self, answer: str | None) -> None:
        if answer == "Save":
            self.experiments.keep_runs()
            self.files.save(then=self.close_without_asking)
        elif answer:
            self.close_without_asking()
