"""A widget for each kind of part in a lesson's step."""

import html
import math
from collections.abc import Callable
from typing import Protocol

from PySide6.QtCore import QEvent, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import (
    QFrame,
    QPushButton,
    QSizePolicy,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from pdpsim.course.lesson import Fields, Goal, Number, Part, Prose, Question, Text, Try
from pdpsim.course.progress import Progress
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.widgets.basics import plain_label, tooltip
from pdpsim.gui.widgets.reader import Page
from pdpsim.gui.widgets.settings_form import SettingsForm

COVERED = "▒▒▒"
_TYPING_MS = 400
_STYLE = """
p, ul, ol, pre, table {{ margin-top: 0; margin-bottom: {gap}px; }}
h3, h4 {{ font-size: medium; }}
pre {{ white-space: pre-wrap; background: {tile}; }}
table {{ border-collapse: collapse; }}
td, th {{ border: 1px solid {border}; padding: 3px; }}
a {{ color: {accent}; }}
"""


class Guide(Protocol):
    """What the cards need of the lesson that they are in."""

    controller: Controller

    def follow(self, url: QUrl) -> None: ...

    def press(self, part: Try | Goal) -> None: ...

    def answer(self, question: Question, text: str, *, goes_on: bool) -> None: ...


class Words(Page):
    """Text that is as tall as it needs to be."""

    def __init__(self, guide: Guide, text: Text) -> None:
        super().__init__()
        self._guide, self._text, self._shown = guide, text, ""
        self.setObjectName("words")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.anchorClicked.connect(guide.follow)
        if not any("href=" in piece for piece in text if isinstance(piece, str)):
            self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def follow(self, progress: Progress) -> None:
        theme, numbers = self._guide.controller.theme, progress.lesson_work.numbers
        style = _STYLE.format(gap=round(0.6 * theme.em), **vars(theme))
        body = "".join(
            f"<b>{html.escape(numbers.get(piece.key, COVERED))}</b>"
            if isinstance(piece, Number)
            else piece
            for piece in self._text
        )
        if (page := f"<style>{style}</style>{body}") != self._shown:
            self._shown, self.path = page, progress.lesson.path
            self.document().setIndentWidth(1.6 * theme.em)
            self.setHtml(page)

    def _fit(self) -> None:
        self.setFixedHeight(math.ceil(self.document().size().height()))


class AnswerBox(QTextEdit):
    """It grows with what is typed. Ctrl+Enter goes on."""

    left = Signal()
    entered = Signal()

    def __init__(self) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True)
        self.setObjectName("answer")
        self.setPlaceholderText("Type your answer here.")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def _fit(self) -> None:
        least = 2 * self.fontMetrics().lineSpacing() + 8
        self.setFixedHeight(max(least, math.ceil(self.document().size().height())) + 4)

    def event(self, event: QEvent) -> bool:
        is_enter = isinstance(event, QKeyEvent) and (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and event.modifiers() & Qt.KeyboardModifier.ControlModifier
        )
        if not is_enter:
            return super().event(event)
        event.accept()  # Elsewhere in the window, these keys train.
        if event.type() == QEvent.Type.KeyPress:
            self.entered.emit()
        return True

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.left.emit()


class Card(QFrame):
    """Words alone. Its subclasses stand in a box, with a heading and a button."""

    def __init__(self, guide: Guide, text: Text, heading: str = "") -> None:
        super().__init__()
        self._guide, self.words = guide, Words(guide, text)
        self.column = QVBoxLayout(self)
        self.column.setSpacing(5)
        self.column.setContentsMargins(*[8 if heading else 2] * 4)
        self.heading, self.button = plain_label(heading, "keyword"), QPushButton()
        if heading:
            self.setObjectName("card")
            self.column.addWidget(self.heading)
        self.column.addWidget(self.words)

    def follow(self, progress: Progress, *, is_waiting: bool) -> None:
        self.words.follow(progress)
        if self.button.parent():
            self.button.setVisible(is_waiting)

    def _add_button(self, text: str, do: Callable[[], object], name: str = "") -> None:
        self.button.setText(text)
        self.button.setObjectName(name)
        self.button.setAutoDefault(True)  # So that Enter presses it.
        self.button.clicked.connect(lambda: do())
        self.column.addWidget(self.button, alignment=Qt.AlignmentFlag.AlignRight)


class TryCard(Card):
    def __init__(self, guide: Guide, part: Try) -> None:
        super().__init__(guide, part.text, "Try")
        self._add_button("Try it", lambda: guide.press(part), "main")
        self.button.setToolTip(tooltip("; ".join(part.action.commands)))
        self.setFocusProxy(self.button)

    def follow(self, progress: Progress, *, is_waiting: bool) -> None:
        super().follow(progress, is_waiting=is_waiting)
        self.heading.setText("Try" if is_waiting else "✓ Tried")


class GoalCard(Card):
    def __init__(self, guide: Guide, part: Goal) -> None:
        super().__init__(guide, part.text, "Your turn")
        self._goal = part
        self.shortfall = plain_label(role="muted", wrap=True)
        self.column.addWidget(self.shortfall)
        self._add_button("Show me", lambda: guide.press(part))
        self.button.setToolTip(tooltip("Your notebook records that you were shown."))

    def follow(self, progress: Progress, *, is_waiting: bool) -> None:
        super().follow(progress, is_waiting=is_waiting)
        self.shortfall.setVisible(is_waiting)
        is_own = any((g.goal, g.how) == (self._goal.name, "met") for g in progress.work.goals)
        done = "✓ You did it" if is_own else "✓ Done, with help"
        self.heading.setText("Your turn" if is_waiting else done)


class QuestionCard(Card):
    def __init__(self, guide: Guide, part: Question, text: str) -> None:
        super().__init__(guide, part.text, part.kind)
        self.question, self.box = part, AnswerBox()
        self.box.setAccessibleName(part.name)
        self.box.setPlainText(text)
        self.column.addWidget(self.box)
        self._add_button("", self._go_on)
        self.button.setToolTip(
            tooltip("Go on. You can revise your answer later, and both are kept. (Ctrl+Enter)")
        )
        self._model_heading = plain_label("One answer", "keyword")
        self.model_answer = Words(guide, part.model_answer)
        for widget in self._model_heading, self.model_answer:
            self.column.addWidget(widget)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._pause.timeout.connect(self._keep)
        self.box.entered.connect(self._go_on)
        self.box.textChanged.connect(self._typed)
        self.box.left.connect(self._keep_typing)
        self.setFocusProxy(self.box)
        self._name_button()

    def follow(self, progress: Progress, *, is_waiting: bool) -> None:
        super().follow(progress, is_waiting=is_waiting)
        self.model_answer.follow(progress)
        for widget in self._model_heading, self.model_answer:
            widget.setVisible(bool(self.question.model_answer) and not is_waiting)

    def _keep_typing(self) -> None:
        if self._pause.isActive():
            self._keep()

    def _typed(self) -> None:
        self._pause.start()
        self._name_button()

    def _name_button(self) -> None:
        self.button.setText("Done" if self.box.toPlainText().strip() else "Skip")

    def _keep(self, *, goes_on: bool = False) -> None:
        self._pause.stop()
        self.box.document().setModified(False)
        self._guide.answer(self.question, self.box.toPlainText(), goes_on=goes_on)

    def _go_on(self) -> None:
        self._keep(goes_on=True)


def card_for(guide: Guide, part: Part, progress: Progress) -> QWidget | None:
    match part:
        case Prose():
            return Card(guide, part.text)
        case Try():
            return TryCard(guide, part)
        case Goal():
            return GoalCard(guide, part)
        case Question():
            return QuestionCard(guide, part, progress.answer_to(part).text)
        case Fields():
            return SettingsForm(guide.controller, part.names)
    return None
