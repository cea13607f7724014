"""What the widgets share: the snapshot, the selection, the theme, and a way to send commands."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from pdpsim.commands import Shell
from pdpsim.commands.shell import SilentHost
from pdpsim.figures.parts import Part
from pdpsim.figures.theme import LIGHT, Theme
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.commands import CommandLine
from pdpsim.gui.bridge.panel_ids import PanelId
from pdpsim.gui.bridge.worker import (
    Activity,
    Message,
    MessageKind,
    Question,
    Request,
    Worker,
)
from pdpsim.model.arrays import Ints
from pdpsim.model.errors import PdpError
from pdpsim.model.notebook import Notebook
from pdpsim.model.patterns import PatternSet
from pdpsim.model.projections import Piece, has_piece
from pdpsim.model.speed import Speed
from pdpsim.model.steps import Steps

T = TypeVar("T")
FRAME_MS = 30
DRAWING_SHARE = 0.7
"""Of the time, during training. Past that, frames are left out, and for all the panels alike."""


class Subset(NamedTuple):
    """Some rows of a pattern set, and in a few words what they have in common."""

    patterns: PatternSet
    rows: Ints
    caption: str


class Controller(QObject):
    changed = Signal()
    """There is a new snapshot, selection or theme."""
    activity_changed = Signal()
    theme_changed = Signal()
    message_posted = Signal(Message)
    question_posted = Signal(Question)
    panel_wanted = Signal(str)
    subset_wanted = Signal(Subset)
    pinned = Signal()
    """A figure has been pinned from its menu."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.worker = Worker()
        self.snapshot = self.worker.snapshot
        self.activity = Activity.IDLE
        self.selected: Part | None = None
        self.picked: Piece | None = None
        """The chosen group or projection. Any part that is selected belongs to it."""
        self.theme = LIGHT
        self._pending: list[tuple[Request, Callable[[], object] | None]] = []
        self._stopping = False
        self._last_frame = time.perf_counter(), time.thread_time()
        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def send(
        self,
        command: CommandLine,
        *,
        gesture: object = None,
        may_be_long: bool = False,
        then: Callable[[], object] | None = None,
    ) -> None:
        """Have a command carried out, and echo it in the console.

        The commands of one click succeed or fail together. Those with the same `gesture` object
        are one undo step. `then` is called once the command has succeeded and shows.
        """

        def job(shell: Shell) -> Steps[None]:
            with nullcontext() if may_be_long else shell.simulation.as_one_step():
                yield from shell.running(command)

        self.echo(command)
        self._submit(Request(job, gesture, may_be_long=may_be_long), then)

    def send_draft(self, command: CommandLine, gesture: object) -> None:
        """One move of a drag. It leaves no trace in the console or the journal, and the next move
        may overtake it."""

        def job(shell: Shell) -> Steps[None]:
            return Shell(shell.simulation, SilentHost()).reading([command])

        self._submit(Request(job, gesture, is_draft=True), None)

    def train(self, command: CommandLine) -> None:
        """Send a command that trains. Stop is on offer at once, before the worker has begun."""
        self.send(command, may_be_long=True)
        self._show_activity(is_expected=True)

    def stop_and_send(self, command: CommandLine, then: Callable[[], object] | None = None) -> None:
        """Like `send`, for a command that ends any training first."""
        if self.activity is not Activity.IDLE:
            self.stop()
        self.send(command, may_be_long=True, then=then)

    def submit(
        self, start: Callable[[Shell], Steps[None]], then: Callable[[], object] | None = None
    ) -> None:
        """Have the worker's thread run any job on the shell."""
        self._submit(Request(start, may_be_long=True), then)

    def submit_in_turn(
        self, start: Callable[[Shell], Steps[None]], then: Callable[[], object]
    ) -> None:
        """Like `submit`, after earlier jobs of this kind have ended. Other training is stopped.

        `then` is called even if the job fails or is stopped.
        """
        if not any(request.waits_its_turn for request, _ in self._pending):
            self.stop()
        self._submit(Request(start, may_be_long=True, waits_its_turn=True), then)

    def call(self, function: Callable[[Shell], T], then: Callable[[T], object]) -> None:
        """Have the worker's thread call a function, and pass its result to `then` in this one."""
        results: list[T] = []

        def job(shell: Shell) -> Steps[None]:
            results.append(function(shell))
            yield from ()

        self._submit(Request(job), lambda: then(results[0]))

    def write_notebook(
        self, change: Callable[[Notebook], Notebook], then: Callable[[], object] = lambda: None
    ) -> None:
        self.call(lambda shell: shell.simulation.editor.write(change), lambda _: then())

    def _submit(self, request: Request, then: Callable[[], object] | None) -> None:
        self._pending.append((request, then))
        self._stopping = False
        self.worker.submit(request)

    def save(
        self, what: commands.Savable, path: Path, then: Callable[[], object] | None = None
    ) -> None:
        """Save to a file that the user has just chosen in a dialog, and so is not asked about."""
        self.worker.shell.approved.add(path.resolve())
        self.send(commands.save(what, path), then=then)

    def stop(self) -> None:
        self.worker.stop()
        self._stopping = True  # The worker may be waiting for the compiler, but the window is not.
        self._show_activity()

    @property
    def speed(self) -> Speed:
        return self.worker.speed_for(self.snapshot.document)

    def set_speed(self, speed: Speed) -> None:
        self.worker.choose_speed(speed, self.snapshot.document)
        if self.activity is Activity.TRAINING:
            self.worker.resume()

    def select(self, part: Part | None) -> None:
        stays = part and self.picked and part.belongs_to(self.snapshot.network, self.picked)
        self.pick(self.picked if stays or part is None else None, part)

    def pick(self, piece: Piece | None, part: Part | None = None) -> None:
        if (piece, part) != (self.picked, self.selected):
            self.picked, self.selected = piece, part
            self.changed.emit()

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.theme_changed.emit()
        self.changed.emit()

    def show_panel(self, panel_id: PanelId) -> None:
        """Ask the window to bring a panel to the front."""
        self.panel_wanted.emit(panel_id)

    def show_patterns(self, subset: Subset) -> None:
        """Bring Patterns to the front, with just these in it."""
        self.show_panel("patterns")
        self.subset_wanted.emit(subset)

    def echo(self, command: CommandLine) -> None:
        """Show a command in the console without carrying it out."""
        self.tell("command", command if len(command) < 2000 else command[:2000] + " …")

    def tell(self, kind: MessageKind, text: str) -> None:
        """Show a message in the console and the message bar."""
        self.message_posted.emit(Message(kind, text))

    @contextmanager
    def reporting(self, success: str = "") -> Iterator[None]:
        """For work done in the window's own thread: tell the user how it went."""
        try:
            yield
        except PdpError as error:
            self.tell("error", str(error))
        else:
            if success:
                self.tell("done", success)

    @property
    def is_idle(self) -> bool:
        """Whether everything that was sent is done and shows."""
        return not self._pending and self.snapshot.compiled

    @property
    def has_pending_edits(self) -> bool:
        return any(not (r.may_be_long or r.succeeded.done()) for r, _ in self._pending)

    @property
    def folder(self) -> Path:
        """Where file dialogs open."""
        return self.worker.shell.folder

    def close(self) -> None:
        self._timer.stop()
        self.worker.close()
        self.worker.thread.join(timeout=2)

    def _collect(self) -> None:
        """Once a frame: pass the worker's snapshot, messages and finished requests to widgets."""
        # Found first, so that the snapshot taken next already shows what these did.
        done = [entry for entry in self._pending if entry[0].succeeded.done()]
        if not (done or self.worker.outbox or self._is_frame_due()):
            return
        self._last_frame = time.perf_counter(), time.thread_time()
        self._pending = [entry for entry in self._pending if entry not in done]
        if (snapshot := self.worker.snapshot) is not self.snapshot:
            is_same_model = snapshot.document.identity is self.snapshot.document.identity
            is_rewired = snapshot.network is not self.snapshot.network
            self.snapshot = snapshot
            if self.picked and (is_rewired or not is_same_model):
                if not (is_same_model and has_piece(snapshot.network, self.picked)):
                    self.picked = None
                elif self.selected and not self.selected.belongs_to(snapshot.network, self.picked):
                    self.selected = None
            if self.selected and not (is_same_model and self.selected.is_in(snapshot.network)):
                self.selected = None
            self.changed.emit()
        self.worker.wants_snapshot = True
        self._show_activity()
        for _ in range(min(200, len(self.worker.outbox))):
            item = self.worker.outbox.popleft()
            (self.question_posted if isinstance(item, Question) else self.message_posted).emit(item)
        for request, then in done:
            if then and (request.succeeded.result() or request.waits_its_turn):
                # It may open a dialog, which must not hold up this timer.
                QTimer.singleShot(0, self, then)

    def _is_frame_due(self) -> bool:
        began, worked = self._last_frame
        is_rested = time.thread_time() - worked <= DRAWING_SHARE * (time.perf_counter() - began)
        return is_rested or self.activity is not Activity.TRAINING

    def _show_activity(self, *, is_expected: bool = False) -> None:
        activity = self.worker.activity
        if self._stopping or not self._pending:
            activity = Activity.IDLE
        elif activity is Activity.IDLE and (is_expected or self.activity is Activity.WORKING):
            activity = Activity.WORKING
        if activity is not self.activity:
            self.activity = activity
            self.activity_changed.emit()
