"""Shows a lesson's step as far as the student has come, and passes on what they do."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QHBoxLayout,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from pdpsim.course.catalogue import lesson_after
from pdpsim.course.lesson import Action, Goal, Lesson, Question, Start, Try
from pdpsim.course.markup import SCHEME
from pdpsim.course.player import GoalCheck, Player
from pdpsim.course.progress import Progress
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Activity
from pdpsim.gui.lesson.cards import Card, GoalCard, card_for
from pdpsim.gui.widgets.basics import (
    IconButton,
    commit_typing,
    plain_label,
    scrolling,
    set_role,
    with_properties,
)
from pdpsim.gui.widgets.reader import linked_page
from pdpsim.gui.widgets.wheel import ComboBox
from pdpsim.model.steps import Steps

MET = "That's it: you have met the goal. The lesson goes on."
_OTHER_MODEL = "This step speaks of another model than the one on view.", "Bring it back"
_NOT_SET_UP = "This step's model has not been set up.", "Set it up"


class LessonView(QWidget):
    lesson_wanted = Signal(Path)

    def __init__(self, controller: Controller, lesson: Lesson) -> None:
        super().__init__(accessibleName="Lesson")
        self.controller, self.lesson, self.step = controller, lesson, 0
        self._player = Player(lesson, controller.worker.shell.simulation, controller.worker)
        self._next_lesson = lesson_after(lesson.path)
        self.cards: list[QWidget | None] = []
        """One for each part that is on view. A step's start has none."""
        self._is_open = False
        """Whether setting the step up has ended, so that it is known which model it speaks of."""
        self._is_closed = self._is_waiting = False
        self._shown: object = None
        self._checked: object = None

        self.steps = with_properties(ComboBox(), accessibleName="Step")
        self.steps.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.steps.addItems([""] * len(lesson.steps))
        self.steps.activated.connect(self.go_to)
        self.again_button = IconButton(controller, "reset", "Start this step again")
        self.again_button.clicked.connect(lambda: self.go_to(self.step, afresh=True))
        self.again_button.setEnabled(lesson.is_guided)
        self.bring_button = QPushButton()
        self.bring_button.clicked.connect(self._bring_back)
        self.notice = with_properties(QFrame(), objectName="notice")
        self._notice_text = plain_label(wrap=True)
        _row(self._notice_text, self.bring_button, parent=self.notice).setContentsMargins(
            8, 4, 4, 4
        )
        self.back_button, self.next_button = QPushButton("Back"), QPushButton()
        self.back_button.clicked.connect(lambda: self.go_to(self.step - 1))
        self.next_button.clicked.connect(self._go_on)
        self.next_button.setAutoDefault(True)

        page = with_properties(QWidget(), objectName="page")
        self._column = QVBoxLayout(page)
        self._column.setContentsMargins(0, 0, 4, 0)
        self._column.addStretch(1)
        self.scroll_area = scrolling(page)
        self._first_new: int | None = None
        """The page follows it for as long as it grows, until the student scrolls or types."""
        bar = self.scroll_area.verticalScrollBar()
        bar.rangeChanged.connect(self._scroll_to_news, Qt.ConnectionType.QueuedConnection)
        bar.actionTriggered.connect(self._stop_following)

        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 6, 4, 6)
        column.addWidget(plain_label(lesson.title, "heading", wrap=True))
        column.addLayout(_row(self.steps, self.again_button))
        column.addWidget(self.notice)
        column.addWidget(self.scroll_area, 1)
        column.addLayout(_row(self.back_button, self.next_button, stretch=1))
        controller.changed.connect(self._follow)
        controller.activity_changed.connect(self._follow)

    @property
    def progress(self) -> Progress:
        return Progress(self.lesson, self.step, self.controller.snapshot.document.notebook)

    def go_to(self, step: int, *, afresh: bool = False) -> None:
        commit_typing()
        self.step, self._is_open = step, False
        self._keep_cards(0)
        start = self.progress.parts[0]
        is_new = afresh or not self.progress.reached
        action = start.action if isinstance(start, Start) and is_new else None
        self._submit(
            partial(self._player.opening, step, afresh=afresh), action, partial(self._opened, step)
        )
        self._follow()

    def _opened(self, step: int) -> None:
        self._is_open = self._is_open or step == self.step
        self._follow()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._is_closed = True
        self._keep_cards(0)

    # What the cards ask for.

    def follow(self, url: QUrl) -> None:
        if (target := url.toString()).startswith(SCHEME):
            link = self.lesson.actions[int(target.removeprefix(SCHEME))]
            self._submit(partial(self._player.following, self.step, link.number), link)
        elif page := linked_page(url, self.lesson.path):
            self.lesson_wanted.emit(page)

    def press(self, part: Try | Goal) -> None:
        self._submit(partial(self._player.trying, self.step, part), part.action)

    def answer(self, question: Question, text: str, *, goes_on: bool) -> None:
        self._stop_following()
        keep = partial(self._player.answer, self.step, question, text, goes_on=goes_on)
        self.controller.call(lambda shell: keep(), lambda _: None)

    # The rest.

    def _submit(
        self,
        job: Callable[[], Steps[None]],
        action: Action | None = None,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        for line in action.commands if action else ():
            self.controller.echo(commands.verbatim(line))
        self.controller.submit_in_turn(lambda shell: job(), then)

    def _bring_back(self) -> None:
        if self.progress.reached:
            self._submit(partial(self._player.bringing_back, self.step))
        else:
            self.go_to(self.step)

    def _go_on(self) -> None:
        if self.step + 1 < len(self.lesson.steps):
            self.go_to(self.step + 1)
        elif self._next_lesson:
            self.lesson_wanted.emit(self._next_lesson)

    def _follow(self) -> None:
        if self._is_closed:  # Work that it sent may end later.
            return
        controller, document = self.controller, self.controller.snapshot.document
        is_idle = controller.activity is Activity.IDLE
        own = self.step, self._is_open, is_idle, controller.theme
        if self._shown != (shown := (document.notebook, document.lesson_place, own)):
            self._shown = shown
            self._show(self.progress, is_idle=is_idle)
        # Every edit, test and undo changes one of these. The check itself changes none.
        state = id(document.journal), document.branch, document.run.presented, len(self.cards)
        if is_idle and self._checked != state and isinstance(self.progress.waiting, Goal):
            self._checked, step = state, self.step
            controller.call(lambda shell: self._player.check_goal(step), self._tell_of_goal)

    def _tell_of_goal(self, check: GoalCheck) -> None:
        if check.is_met:
            self.controller.tell("done", MET)
        elif self.cards and isinstance(card := self.cards[-1], GoalCard):
            card.shortfall.setText(f"Not yet: {check.shortfall}." if check.shortfall else "")

    def _show(self, progress: Progress, *, is_idle: bool) -> None:
        count = len(self.lesson.steps)
        for k, work in enumerate(progress.lesson_work.steps[:count]):
            self.steps.setItemText(k, f"{k + 1} of {count}: {work.title}{'  ✓' * work.is_done}")
        self.steps.setCurrentIndex(self.step)
        is_about = progress.is_about(self.controller.snapshot.document.lesson_place)
        self.notice.setVisible(self._is_open and is_idle and not (is_about and progress.reached))
        text, offer = _OTHER_MODEL if progress.reached else _NOT_SET_UP
        self._notice_text.setText(text)
        self.bring_button.setText(offer)
        is_last = self.step + 1 == count
        self.back_button.setEnabled(self.step > 0)
        self.next_button.setText("Next lesson" if is_last else "Next")
        self.next_button.setEnabled(not is_last or self._next_lesson is not None)
        set_role(self.next_button, "" if progress.waiting else "main")
        self._show_cards(progress)

    def _show_cards(self, progress: Progress) -> None:
        parts = progress.parts[: progress.reached + 1] if self._is_open else ()
        self._keep_cards(len(parts))
        new_parts, was_waiting = parts[len(self.cards) :], self._is_waiting
        self._is_waiting = progress.waiting is not None
        has_moved_on = bool(new_parts) or (was_waiting and not self._is_waiting)
        if has_moved_on:
            self._first_new = len(self.cards)
        had_focus = self.scroll_area.isAncestorOf(QApplication.focusWidget() or self)
        for part in new_parts:
            self.cards.append(card := card_for(self, part, progress))
            if card:
                self._column.insertWidget(self._column.count() - 1, card)
        for k, card in enumerate(self.cards):
            if isinstance(card, Card):
                card.follow(progress, is_waiting=k == progress.reached)
        if has_moved_on and had_focus:  # So that the keyboard alone can go through a lesson.
            ((progress.waiting and self.cards[-1]) or self.next_button).setFocus()

    def _keep_cards(self, count: int) -> None:
        for card in filter(None, self.cards[count:]):
            card.hide()
            card.deleteLater()
        del self.cards[count:]

    def _scroll_to_news(self) -> None:
        """Down as far as it goes, but with the part that has just been done still in view."""
        if self._first_new is None:
            return
        done = next(filter(None, reversed(self.cards[: self._first_new])), None)
        in_view = 2 * self.scroll_area.height() // 3  # Room for a model answer.
        top = max(done.y(), done.y() + done.height() - in_view) if done else 0
        self.scroll_area.verticalScrollBar().setValue(top)

    def _stop_following(self) -> None:
        self._first_new = None


def _row(*widgets: QWidget, stretch: int = 0, parent: QWidget | None = None) -> QHBoxLayout:
    """`stretch` is the one that takes the spare room."""
    row = QHBoxLayout(parent) if parent else QHBoxLayout()
    for k, widget in enumerate(widgets):
        row.addWidget(widget, int(k == stretch))
    return row
