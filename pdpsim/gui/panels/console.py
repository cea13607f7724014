"""The console: every command and its output, and a prompt with history and completion."""

import os
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QKeyEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextEdit

from pdpsim.commands.guide import completions
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Message
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.widgets.basics import Field

MOST_LINES, MOST_LINES_AT_ONCE = 5000, 1000


class Prompt(Field):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setAccessibleName("Command")
        self.setPlaceholderText("Type a command, or help. Tab completes; ↑ recalls.")
        self._controller = controller
        self._history: list[str] = []
        self._recalled = 0
        self.returnPressed.connect(self._send)

    def event(self, event: QEvent) -> bool:
        """Tab completes, unless there is nothing typed: then it moves on, as everywhere else."""
        is_tab = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Tab
        if is_tab and event.type() == QEvent.Type.KeyPress and self.text():
            self._complete()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            super().keyPressEvent(event)
            return
        step = -1 if event.key() == Qt.Key.Key_Up else 1
        self._recalled = min(max(self._recalled + step, 0), len(self._history))
        self.setText([*self._history, ""][self._recalled])

    def _send(self) -> None:
        if line := self.text().strip():
            if self._history[-1:] != [line]:
                self._history.append(line)
            self._recalled = len(self._history)
            self.clear()
            self._controller.send(commands.verbatim(line), may_be_long=True)

    def _complete(self) -> None:
        line, controller = self.text(), self._controller
        words = completions(controller.snapshot.run, controller.folder, line)
        start = line[: line.rfind(" ") + 1]
        if len(words) == 1:
            self.setText(f"{start}{words[0]} ")
        elif words:
            shared = os.path.commonprefix(words)  # noqa: RUF071 (these are words, not paths)
            self.setText(max(line, start + shared, key=len))
            controller.tell("output", "  ".join(words[:100]))


class ConsolePanel(Panel):
    id = "console"
    title = "Console"
    corner = "bottom left"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.transcript = QTextEdit(readOnly=True)
        self.transcript.document().setMaximumBlockCount(MOST_LINES)
        self.transcript.setAccessibleName("Commands and their output")
        self.transcript.setUndoRedoEnabled(False)
        self.prompt = Prompt(controller)
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        for widget in self.transcript, self.prompt:
            widget.setStyleSheet(f"font-family: '{family}';")
            self.column.addWidget(widget)
        self.setFocusProxy(self.prompt)
        controller.message_posted.connect(self._write)
        controller.theme_changed.connect(
            partial(self.transcript.moveCursor, QTextCursor.MoveOperation.End)
        )

    def _write(self, message: Message) -> None:
        if not message.text or message.kind == "lesson":
            return
        style, kind = QTextCharFormat(), message.kind
        if kind == "command":
            style.setFontWeight(700)
        elif message.is_bad:  # Red in both themes, since old lines are not coloured again.
            style.setForeground(QColor("#e0483c"))
        cursor = QTextCursor(self.transcript.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        start = cursor.position()
        lines = [f"> {line}" if kind == "command" else line for line in message.text.split("\n")]
        if (more := len(lines) - MOST_LINES_AT_ONCE) > 0:
            half = MOST_LINES_AT_ONCE // 2
            lines[half:-half] = [f"… {more:,} more lines …"]
        cursor.beginEditBlock()  # Else the whole transcript is laid out again for each line.
        for line in lines:
            block = QTextBlockFormat()
            block.setNonBreakableLines(kind == "output" and "  " in line.strip())  # A table's row.
            if not cursor.atStart():
                cursor.insertBlock(block)
            cursor.insertText(line, style)
        cursor.endEditBlock()
        bar = self.transcript.verticalScrollBar()
        bar.setValue(bar.maximum())
        cursor.setPosition(min(start, cursor.position()))
        if (
            above := self.transcript.cursorRect(cursor).bottom()
        ) < 0:  # Show a long answer's start.
            bar.setValue(bar.value() + above)
