"""Small widgets, made the same way everywhere."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QTextDocument
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QLabel,
    QLineEdit,
    QMenu,
    QMenuBar,
    QScrollArea,
    QTextEdit,
    QToolButton,
    QWidget,
)

from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.widgets.icons import icon

W = TypeVar("W", bound=QWidget)
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
"""The parent of every cell in a table model."""
Shortcut = str | Qt.Key | QKeySequence.StandardKey
LARGEST_TAB_EM = 14
"""Tabs, and the tools beside them, stay small in projector mode, or they would not fit."""


def with_properties(widget: W, **properties: object) -> W:
    """Set Qt properties, as in `with_properties(Slider(), accessibleName="Speed")`."""
    for name, value in properties.items():
        if not widget.setProperty(name, value):
            raise AttributeError(f"{type(widget).__name__} has no property {name} of that type")
    return widget


def plain_label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Its text is never taken for markup. `role` is "muted", "error" or "heading"."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setObjectName(role)
    return label


def set_role(widget: QWidget, role: str) -> None:
    """Change which of the style sheet's looks it has."""
    if role != widget.objectName():
        widget.setObjectName(role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def tooltip(text: str) -> str:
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
    typed = field.document() if isinstance(field, QTextEdit) and not field.isReadOnly() else field
    if not (field and isinstance(typed, QLineEdit | QTextDocument) and typed.isModified()):
        return False
    field.clearFocus()
    if field.isVisible():
        field.setFocus()
    return True


class Field(QLineEdit):
    """The menus' keys work while it has the focus. Undo takes back any typing here first."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            is_undo = event.matches(keys.Undo) or event.matches(keys.Redo)
            if not self.isModified() if is_undo else self._is_in_a_menu(event):
                event.ignore()
                return True
        return super().event(event)

    def _is_in_a_menu(self, event: QKeyEvent) -> bool:
        """On Linux a field would take Ctrl+E, for instance, to mean the end of the line."""
        bar, keys = self.window().findChild(QMenuBar), QKeySequence(event.keyCombination())
        return bar is not None and any(keys in a.shortcuts() for a in bar.findChildren(QAction))


def action(
    parent: QWidget,
    text: str,
    do: Callable[[], object],
    shortcut: Shortcut | Sequence[Shortcut] | None = None,
    help_text: str = "",
) -> QAction:
    """A menu entry or toolbar button. Any half-typed value is entered before `do` is called."""
    made = QAction(text, parent)
    made.triggered.connect(lambda: (commit_typing(), do()))
    if shortcut is not None:
        keys = [shortcut] if isinstance(shortcut, Shortcut) else shortcut
        made.setShortcuts([QKeySequence(key) for key in keys])
    if help_text:
        explain(made, help_text)
    return made


def explain(entry: QAction, help_text: str) -> None:
    """Give it a tooltip that ends with its shortcut."""
    keys = entry.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    entry.setToolTip(tooltip(f"{help_text} ({keys})" if keys else help_text))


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
        side = min(theme.em, LARGEST_TAB_EM) + 3
        self.setIconSize(QSize(side, side))


def pop_up(parent: QWidget, where: QPoint, *groups: list[QAction]) -> None:
    """A menu of these actions, which it takes over and deletes with itself."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for group in groups:
        for entry in group:
            entry.setParent(menu)
        menu.addActions(group)
        menu.addSeparator()
    if any(groups):
        menu.popup(where)
    else:
        menu.close()


def empty(menu: QMenu) -> None:
    """For a menu that is filled anew whenever it opens."""
    for old in menu.findChildren(QMenu):
        old.deleteLater()
    menu.clear()


def set_submenus(menu: QMenu, groups: Iterable[tuple[str, list[QAction]]]) -> None:
    """Fill a menu anew, with a submenu for each title. They take the actions over."""
    empty(menu)
    for title, actions in groups:
        submenu = menu.addMenu(menu_text(title))
        for entry in actions:
            entry.setParent(submenu)
        submenu.addActions(actions)


def scrolling(page: QWidget) -> QScrollArea:
    """The page at the width that there is, with a scroll bar if it is too tall."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(page)
    return area


def bring_forward(window: QWidget) -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()
