import gc
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMenu, QMessageBox

from pdpsim.gui.shell.app import start

PATIENCE_MS = 120_000  # The first test to use a rule waits for the compiler.


class Student:
    """Uses the real window, and waits for each thing to show."""

    def __init__(self, qtbot, home, first_command=None):
        self.qtbot = qtbot
        self.window = start(home, first_command)
        self.window.showNormal()
        self.window.resize(1366, 740)
        self.window.activateWindow()
        self.controller = self.window.controller
        self.settle()

    @property
    def snapshot(self):
        return self.controller.snapshot

    @property
    def run(self):
        return self.snapshot.run

    @property
    def message(self):
        return self.window.message_bar.text.text()

    @property
    def transcript(self):
        return self.window.panels["console"].transcript.toPlainText()

    def wait_for(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        for _ in range(4):  # What one command leads to may send another, and so on.
            self.wait_for(lambda: self.controller.is_idle)
            QApplication.processEvents()

    def panel(self, panel_id):
        self.window.show_panel(panel_id)
        QApplication.processEvents()
        return self.window.panels[panel_id]

    def click(self, widget, **where):
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, **where)

    def press(self, name, settle=True):
        """A toolbar button."""
        self.click(self.window.toolbar.button(name))
        if settle:
            self.settle()

    def flat_out(self):
        self.qtbot.keyClick(self.window.toolbar.speed, Qt.Key.Key_End)

    def type(self, widget, text):
        """Replace a field's text, and press Enter."""
        widget.selectAll()
        self.qtbot.keyClicks(widget, text)
        self.qtbot.keyClick(widget, Qt.Key.Key_Return)
        self.settle()

    def command(self, text, settle=True):
        prompt = self.window.panels["console"].prompt
        prompt.setText(text)
        self.qtbot.keyClick(prompt, Qt.Key.Key_Return)
        if settle:
            self.settle()

    def menu(self, *titles, settle=True):
        """Choose an entry of the menu bar by the starts of its titles."""
        self._choose(self.window.menuBar(), titles, settle)

    def popup(self, *titles):
        """Choose an entry of the menu that has popped up."""
        menu = self.shown(QMenu)
        menu.close()
        self._choose(menu, titles, settle=True)

    def _choose(self, menu, titles, settle):
        for title in titles:
            entry = next(a for a in menu.actions() if a.text().replace("&", "").startswith(title))
            assert entry.isEnabled(), title
            if submenu := next(
                (m for m in menu.findChildren(QMenu) if m.menuAction() is entry), None
            ):
                menu = submenu
                menu.aboutToShow.emit()
        entry.trigger()
        if settle:
            self.settle()

    def shown(self, kind):
        """The dialog or menu of this class that is open."""

        def found():
            return [
                w for w in QApplication.topLevelWidgets() if isinstance(w, kind) and w.isVisible()
            ]

        self.wait_for(found)
        return found()[0]

    def answer(self, text):
        box = self.shown(QMessageBox)
        self.click(next(b for b in box.buttons() if b.text().replace("&", "") == text))

    def choose_file(self, path):
        dialog = self.shown(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.settle()

    def leave(self):
        for widget in QApplication.topLevelWidgets():
            if isinstance(widget, QDialog | QMenu):
                widget.close()
        self.window.close_without_asking()
        self.window.deleteLater()


@pytest.fixture
def paced():
    """Only a test that asks for this obeys `speed` commands, which would keep the rest waiting."""


@pytest.fixture
def open_window(qtbot, folder, monkeypatch, request):
    """Opens windows that share one set of preferences, and checks that none leaves a thread."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    if "paced" not in request.fixturenames:
        monkeypatch.setattr("pdpsim.gui.bridge.worker.Worker.set_speed", lambda *_: None)
    before, students = set(threading.enumerate()), []

    def opener(first_command=None, home="home"):
        students.append(Student(qtbot, folder / home, first_command))
        return students[-1]

    yield opener
    faults = [
        line for s in students for line in s.transcript.split("\n") if "inside pdpsim" in line
    ]
    for student in students:
        student.leave()
    qtbot.waitUntil(lambda: set(threading.enumerate()) <= before, timeout=PATIENCE_MS)
    gc.enable()  # A window takes the collecting of garbage over.
    assert not faults


@pytest.fixture
def student(open_window):
    """At the window as it first opens, on XOR."""
    return open_window()
