"""The things in a notebook, each as a card: a lesson's work, a pinned figure, or a result."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import (
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
)
from shiboken6 import isValid

from pdpsim.analysis.lesson_work import entries_of, progress_of
from pdpsim.figures.pinning import DAMAGED, image_of
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.experiments.report_view import ReportView
from pdpsim.gui.widgets.basics import bring_forward, plain_label
from pdpsim.gui.widgets.exporting import table_actions
from pdpsim.gui.widgets.prompts import ask
from pdpsim.model.notebook import LessonWork, Pin, Result

_THUMBNAIL = QSize(380, 260)


def button(text: str, do: Callable[[], object]) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.clicked.connect(lambda: do())
    return made


def paragraph(text: str, role: str = "") -> QLabel:
    """It wraps, and not even a very long word makes the page wider."""
    label = plain_label(text, role, wrap=True)
    policy = label.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    label.setSizePolicy(policy)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


class Card(QFrame):
    def __init__(self, controller: Controller, item: LessonWork | Pin | Result) -> None:
        super().__init__()
        self.controller = controller
        self._item = item  # Kept alive, since the window knows the card by the item's id.
        self.setObjectName("card")
        self.heading = paragraph("", "heading")
        self.top = QHBoxLayout()
        self.top.addWidget(self.heading, 1)
        self.column = QVBoxLayout(self)
        self.column.addLayout(self.top)

    def show_number(self, number: int) -> None:
        """Its place among its kind, as in the report."""

    def offer_removal(self, kept: Pin | Result) -> None:
        def answered(answer: str | None) -> None:
            if answer:
                controller.write_notebook(lambda notebook: notebook.without(kept))

        def check() -> None:
            text = f"Remove “{self.heading.text()}” from the notebook? Undo cannot bring it back."
            ask(self.window(), text, ["Remove it"], answered)

        controller = self.controller
        self.remove_button = button("Remove…", check)
        self.top.addWidget(self.remove_button)


class LessonCard(Card):
    def __init__(self, controller: Controller, work: LessonWork, *, is_open: bool) -> None:
        super().__init__(controller, work)
        self._work = work
        self._labels: list[QLabel] = []
        self.heading.setText(work.title)
        self.top.addWidget(plain_label(progress_of(work), "muted"))
        self.open_button = button("Show answers", self._open_or_close)
        self.top.addWidget(self.open_button)
        self.column.setSpacing(3)
        if is_open:
            self._open_or_close()

    def _open_or_close(self) -> None:
        was_open, self._labels = self._labels, []
        for label in was_open:
            label.deleteLater()
        for role, text in () if was_open else entries_of(self._work):
            label = paragraph(text, {"step": "", "answer": "answer"}.get(role, "muted"))
            label.setContentsMargins(0 if role == "step" else 18, 5 * (role == "step"), 0, 0)
            self.column.addWidget(label)
            self._labels.append(label)
        self.open_button.setText("Show answers" if was_open else "Hide answers")


class PinCard(Card):
    def __init__(self, controller: Controller, pin: Pin) -> None:
        super().__init__(controller, pin)
        self._title = pin.title
        self.offer_removal(pin)
        self.picture = plain_label(role="muted", wrap=True)
        self.picture.setAccessibleName(pin.title)
        self.picture.setFixedWidth(_THUMBNAIL.width())
        self.picture.setMinimumHeight(_THUMBNAIL.height() - 30)
        self.picture.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignHCenter)
        self.caption = QPlainTextEdit(pin.caption, tabChangesFocus=True)
        self.caption.setPlaceholderText("Caption: what does this figure show?")
        self.caption.setAccessibleName("Caption")
        self.caption.setFixedHeight(5 * controller.theme.em)
        self.caption.textChanged.connect(lambda: self._write_caption(pin))
        words, row = QVBoxLayout(), QHBoxLayout()
        words.addWidget(self.caption)
        words.addWidget(paragraph("\n".join(pin.method), "muted"))
        words.addStretch()
        row.addWidget(self.picture)
        row.addLayout(words, 1)
        self.column.addLayout(row)
        ratio = self.devicePixelRatio()
        controller.call(lambda shell: _thumbnail(pin, ratio), self._show_picture)

    def show_number(self, number: int) -> None:
        self.heading.setText(f"Figure {number}. {self._title}")

    def _write_caption(self, pin: Pin) -> None:
        text = self.caption.toPlainText()
        self.controller.write_notebook(lambda notebook: notebook.with_caption(pin, text))

    def _show_picture(self, image: QImage) -> None:
        if not isValid(self):  # It was removed meanwhile.
            return
        if image.isNull():
            self.picture.setText(DAMAGED)
        else:
            self.picture.setPixmap(QPixmap.fromImage(image))


def _thumbnail(pin: Pin, ratio: float) -> QImage:
    image = image_of(pin, _THUMBNAIL * ratio)
    image.setDevicePixelRatio(ratio)
    return image


class ResultCard(Card):
    def __init__(self, controller: Controller, result: Result) -> None:
        super().__init__(controller, result)
        self._report = result.report
        self.view_button = button("View", self._view)
        self.top.addWidget(self.view_button)
        if result.table:
            self.runs_button = QPushButton("Runs", autoDefault=False)
            self.runs_button.setMenu(menu := QMenu(self))
            menu.addActions(table_actions(self, controller, "runs", lambda: result.table))
            self.top.addWidget(self.runs_button)
        self.offer_removal(result)
        self.column.addWidget(paragraph("\n".join(result.method), "muted"))

    def show_number(self, number: int) -> None:
        self.heading.setText(f"Experiment {number}. {self._report.title}")

    def _view(self) -> None:
        if not (dialog := self.findChild(QDialog)):
            dialog, view = QDialog(self), ReportView(self.controller)
            dialog.setWindowTitle(self._report.title)
            view.show_report(self._report)
            QVBoxLayout(dialog).addWidget(view)
            dialog.resize((self.screen().availableSize() * 0.9).boundedTo(QSize(900, 650)))
        bring_forward(dialog)
