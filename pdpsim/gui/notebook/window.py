"""The notebook, in a window of its own."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from pdpsim.commands import Shell
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Message
from pdpsim.gui.notebook.cards import (
    Card,
    LessonCard,
    PinCard,
    ResultCard,
    button,
    paragraph,
)
from pdpsim.gui.notebook.handing_in import make_report
from pdpsim.gui.widgets.basics import bring_forward, plain_label, scrolling, sentence, set_role
from pdpsim.gui.widgets.prompts import ask
from pdpsim.model.notebook import Notebook
from pdpsim.model.values import to_name

_CARDS_AT_ONCE = 4
"""A full notebook comes in batches, so that the window does not stall."""
_EMPTY = (
    "Nothing is here yet. Your answers in lessons come here by themselves. To keep a figure, "
    "right-click it and choose Pin to notebook.\n\nThe notebook is saved with the project."
)


class NotebookWindow(QDialog):
    about_to_empty = Signal()

    def __init__(self, parent: QWidget, controller: Controller, save: Callable[[], object]) -> None:
        """`save` saves the project."""
        super().__init__(parent)
        self.setWindowTitle("Notebook")
        self._controller = controller
        self._shown: Notebook | None = None
        self.cards: dict[object, Card] = {}
        self._next_batch = QTimer(self, singleShot=True, interval=10)
        self._next_batch.timeout.connect(self._follow)

        self.name = QLineEdit(placeholderText="As it should stand on your report")
        self.name.textEdited.connect(
            lambda text: controller.write_notebook(lambda notebook: notebook.signed(to_name(text)))
        )
        top = QHBoxLayout()
        top.addWidget(label := plain_label("Your &name"))
        label.setBuddy(self.name)
        top.addWidget(self.name, 1)

        self.hint = paragraph(_EMPTY, "muted")
        self._scroll = scrolling(page := QWidget())
        self._scroll.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # For Page Down.
        self._column = QVBoxLayout(page)
        self._column.setContentsMargins(0, 4, 4, 4)
        self._column.addWidget(self.hint)
        self._column.addStretch()

        self.status = paragraph("")
        self.empty_button = button("Start an empty notebook…", self._ask_to_empty)
        self.save_button = button("Save project", save)
        self.save_button.setShortcut(QKeySequence.StandardKey.Save)
        self.report_button = button("Make a report…", partial(make_report, self, controller))
        foot = QHBoxLayout()
        foot.addWidget(self.empty_button)
        foot.addStretch()
        for each in self.save_button, self.report_button, button("Close", self.close):
            foot.addWidget(each)

        column = QVBoxLayout(self)
        column.addLayout(top)
        column.addWidget(self._scroll, 1)
        column.addWidget(self.status)
        column.addLayout(foot)
        self.resize((self.screen().availableSize() * 0.88).boundedTo(QSize(860, 720)))
        controller.changed.connect(self._follow)
        controller.message_posted.connect(self._tell)

    def show_newest_pin(self) -> None:
        """Ready for its caption."""
        bring_forward(self)
        self._go_to_newest_pin()

    def _go_to_newest_pin(self) -> None:
        if self._shown is None and self.isVisible():  # Cards are still being made.
            QTimer.singleShot(20, self, self._go_to_newest_pin)
        elif pins := [card for card in self.cards.values() if isinstance(card, PinCard)]:
            card = pins[-1]
            card.caption.setFocus()
            # The page has its new height only after it has been laid out.
            QTimer.singleShot(50, card, lambda: self._scroll.ensureWidgetVisible(card, 0, 8))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.status.hide()
        self._follow()

    def _tell(self, message: Message) -> None:
        """This window may be hiding the main one's message bar."""
        if self.isVisible() and (message.is_bad or message.text.startswith("Saved ")):
            set_role(self.status, "error" if message.is_bad else "")
            self.status.setText(sentence(message.text))
            self.status.show()

    def _follow(self) -> None:
        notebook, controller = self._controller.snapshot.document.notebook, self._controller
        if not self.isVisible() or notebook is self._shown or self._next_batch.isActive():
            return
        self._shown = notebook
        # While typed letters are on their way to the notebook, it is the field that is right.
        is_typing = self.name.isModified() and controller.has_pending_edits
        if to_name(self.name.text()) != notebook.student and not is_typing:
            self.name.setText(notebook.student)
        # Of many lessons, only the one under way starts open.
        current = notebook.bookmark and notebook.lesson(notebook.bookmark.lesson)
        current = current or next(reversed(notebook.lessons), None)
        kinds: list[dict[object, Callable[[], Card]]] = [
            {
                id(work): partial(LessonCard, controller, work, is_open=work is current)
                for work in notebook.lessons
            },
            {pin.identity: partial(PinCard, controller, pin) for pin in notebook.pins},
            {id(result): partial(ResultCard, controller, result) for result in notebook.results},
        ]
        self._show_cards({key: make for kind in kinds for key, make in kind.items()})
        for kind in kinds:
            for number, key in enumerate(kind, 1):
                if key in self.cards:
                    self.cards[key].show_number(number)
        self.hint.setVisible(not self.cards)
        self.empty_button.setEnabled(bool(notebook.summary))

    def _show_cards(self, makers: Mapping[object, Callable[[], Card]]) -> None:
        """A card that is still wanted stays as it is, with any typing in it."""
        for key in self.cards.keys() - makers.keys():
            self._column.removeWidget(card := self.cards[key])
            card.hide()
            card.deleteLater()
        missing = [key for key in makers if key not in self.cards]
        made = self.cards | {key: makers[key]() for key in missing[:_CARDS_AT_ONCE]}
        self.cards = {key: made[key] for key in makers if key in made}
        if len(missing) > _CARDS_AT_ONCE:
            self._shown = None
            self._next_batch.start()
        for place, card in enumerate(self.cards.values(), 1):
            if self._column.indexOf(card) != place:
                self._column.insertWidget(place, card)
                card.show()  # At once, so that it can take the focus.

    def _ask_to_empty(self) -> None:
        def empty(shell: Shell) -> None:
            editor = shell.simulation.editor
            editor.on_displaced(editor.document)
            editor.write(Notebook.emptied)

        def answered(answer: str | None) -> None:
            if answer:
                self.about_to_empty.emit()
                self._controller.call(empty, lambda _: self.status.hide())

        text = (
            f"Take {self._controller.snapshot.document.notebook.summary} out of this project? "
            "The model stays. Undo cannot bring them back, but a copy is kept for a while under "
            "File, Recover earlier work."
        )
        ask(self, text, ["Empty the notebook"], answered)
