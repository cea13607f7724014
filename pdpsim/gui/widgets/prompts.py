"""Qt's standard boxes, for a question or a file. None of them blocks: each calls `then`."""

import re
from collections.abc import Callable, Collection
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QLabel, QMessageBox, QWidget

from pdpsim.gui.bridge.controller import Controller

DISCARD = "Don't save"


def ask(
    parent: QWidget, text: str, answers: list[str], then: Callable[[str | None], object]
) -> None:
    """Put a question without holding up the window. The answer is None if it is cancelled."""
    box = QMessageBox(QMessageBox.Icon.Question, "pdpsim", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    role = QMessageBox.ButtonRole  # It decides where each system puts a button, and its key.
    buttons = {
        box.addButton(
            answer, role.DestructiveRole if answer == DISCARD else role.AcceptRole
        ): answer
        for answer in answers
    }
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.finished.connect(
        lambda: then(next((a for b, a in buttons.items() if b is box.clickedButton()), None))
    )
    box.open()


def ask_for_text(
    parent: QWidget,
    title: str,
    question: str,
    then: Callable[[str], object],
    *,
    text: str = "",
    choices: Collection[str] = (),
) -> None:
    """Typed over `text`, or else picked from `choices`."""
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.setLabelText(question)
    if label := dialog.findChild(QLabel):
        label.setTextFormat(Qt.TextFormat.PlainText)
    if choices:
        dialog.setComboBoxItems(list(choices))
    else:
        dialog.setTextValue(text)
    dialog.textValueSelected.connect(then)
    dialog.open()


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


def choose_folder(
    parent: QWidget, title: str, folder: Path, then: Callable[[Path], object]
) -> None:
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()
