"""Small widgets, made the same way everywhere."""

import html
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMessageBox,
    QToolButton,
    QWidget,
)

from pdpsim.gui.controller import Controller
from pdpsim.gui.icons import icon

W = TypeVar("W", bound=QWidget)
Index = QModelIndex | QPersistentModelIndex
Shortcut = str | QKeySequence.StandardKey


def having(widget: W, **properties: object) -> W:
    """Set Qt properties on a new widget: `having(Slider(), accessibleName="Speed")`."""
    for name, value in properties.items():
        if not widget.setProperty(name, value):
            raise AttributeError(f"{type(widget).__name__} has no property {name} of that type")
    return widget


def plain_label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Its text is never taken for markup. `role` is "muted", "error" or "heading"."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setObjectName(role)
    return label


def tip(text: str) -> str:
    """Plain text as a tooltip that wraps."""
    return f"<p>{html.escape(text)}</p>".replace("\n", "<br>")


def sentence(text: str) -> str:
    """A message with a capital, unless it starts with the name of a file."""
    return text if "." in text.partition(" ")[0] else text[:1].upper() + text[1:]


def menu_text(text: str) -> str:
    """Plain text as a menu entry, where & would mark a shortcut."""
    return text.replace("&", "&&")


def commit_typing() -> bool:
    """Accept a value that is typed but not yet entered, and say whether there was one.

    Toolbar buttons, menus and shortcuts leave the focus where it is, so nothing else would.
    """
    field = QApplication.focusWidget()
    if not (isinstance(field, QLineEdit) and field.isModified()):
        return False
    field.clearFocus()
    if field.isVisible():
        field.setFocus()
    return True


class Field(QLineEdit):
    """Undo and Redo mean the model's, unless there is typing here to take back."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if not self.isModified() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                event.ignore()
                return True
        return super().event(event)


def action(
    parent: QWidget,
    text: str,
    do: Callable[[], object],
    shortcut: Shortcut | None = None,
    help_text: str = "",
) -> QAction:
    made = QAction(text, parent)
    made.triggered.connect(lambda: (commit_typing(), do()))
    if shortcut is not None:
        made.setShortcut(QKeySequence(shortcut))
    if help_text:
        keys = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        made.setToolTip(tip(f"{help_text} ({keys})" if keys else help_text))
    return made


class IconButton(QToolButton):
    def __init__(self, controller: Controller, name: str, meaning: str) -> None:
        super().__init__()
        self._controller, self._name = controller, name
        self.setToolTip(meaning)
        self.setAccessibleName(meaning)
        controller.theme_changed.connect(self._colour)
        self._colour()

    def _colour(self) -> None:
        theme = self._controller.theme
        self.setIcon(icon(self._name, theme.muted))
        self.setIconSize(QSize(theme.em + 3, theme.em + 3))


def ask(
    parent: QWidget, text: str, answers: list[str], then: Callable[[str | None], object]
) -> None:
    """Put a question without holding up the window. The answer is None if it is cancelled."""
    box = QMessageBox(QMessageBox.Icon.Question, "pdpsim", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = {
        box.addButton(answer, QMessageBox.ButtonRole.AcceptRole): answer for answer in answers
    }
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.finished.connect(
        lambda: then(next((a for b, a in buttons.items() if b is box.clickedButton()), None))
    )
    box.open()


def choose_save_path(
    parent: QWidget,
    title: str,
    suggestion: Path,
    kinds: dict[str, str],
    then: Callable[[Path], object],
) -> None:
    """`kinds` maps endings such as "csv" to their descriptions; the first is the default."""
    filters = {f"{description} (*.{suffix})": suffix for suffix, description in kinds.items()}
    dialog = QFileDialog(parent, title, str(suggestion.parent), ";;".join(filters))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.selectFile(f"{suggestion.name}.{dialog.defaultSuffix()}")
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()


def choose_files(
    parent: QWidget, title: str, folder: Path, kinds: str, then: Callable[[list[Path]], object]
) -> None:
    dialog = QFileDialog(parent, title, str(folder), f"{kinds};;All files (*)")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.filesSelected.connect(lambda names: then([Path(name) for name in names]))
    dialog.open()


def suggested_path(controller: Controller, what: str = "") -> Path:
    """A name, without an ending, made from the model's title."""
    words = re.findall(r"\w+", f"{controller.snapshot.document.title.replace('×', 'x')} {what}")
    return controller.folder / ("-".join(words).lower() or "network")
