"""The base class of the dialogs."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QWidget,
)

from pdpsim.gui.bridge.commands import CommandLine
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.widgets.basics import plain_label, sentence, set_role
from pdpsim.gui.widgets.wheel import SpinBox
from pdpsim.model.errors import PdpError


class NotYetError(Exception):
    """A plan has to wait for the worker, or for an answer. Nothing is wrong."""


class CommandDialog(QDialog):
    """A form, a line that says what OK will do, and the command that does it."""

    def __init__(self, parent: QWidget, controller: Controller, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(34 * controller.theme.em)
        self.controller, self.form = controller, QFormLayout(self)
        self.summary = plain_label(wrap=True)
        self.summary.setMinimumHeight(4 * controller.theme.em)
        standard = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.accepted.connect(self._carry_out)

    def _carry_out(self) -> None:
        # The model may have changed since the form was last reviewed.
        with self.controller.reporting():
            self.controller.stop_and_send(self.plan()[0], self.afterwards())

    def afterwards(self) -> Callable[[], object] | None:
        """What to call once the command has been carried out."""
        return None

    def plan(self) -> tuple[CommandLine, str]:
        """The command and its summary. Raises PdpError while the form is not right."""
        raise NotImplementedError

    def open(self) -> None:
        self.form.addRow(self.summary)
        self.form.addRow(self.buttons)
        self.review()
        super().open()

    def review(self) -> None:
        try:
            text, role, is_ready = self.plan()[1], "", True
        except NotYetError as wait:
            text, role, is_ready = str(wait), "", False
        except PdpError as error:
            text, role, is_ready = sentence(str(error)), "error", False
        self.summary.setText(text)
        set_role(self.summary, role)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(is_ready)

    def number_box(self, label: str, value: int, low: int, high: int) -> SpinBox:
        box = SpinBox(minimum=low, maximum=high, value=value)
        box.valueChanged.connect(self.review)
        box.selectAll()  # So that typing replaces the number.
        self.form.addRow(label, box)
        return box
