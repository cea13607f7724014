"""Keys that a laptop has."""

from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMessageBox

from pdpsim.gui.widgets import keys

CTRL = Qt.KeyboardModifier.ControlModifier


def shortcuts(window):
    entries = (a for a in window.findChildren(QAction) if a.isVisible() and a.isEnabled())
    wide = (a for a in entries if a.shortcutContext() == Qt.ShortcutContext.WindowShortcut)
    return Counter(key.toString() for entry in wide for key in entry.shortcuts())


@pytest.mark.parametrize("is_mac", [False, True])
@pytest.mark.parametrize("example", ["parity", "necker-cube"])
def test_no_key_has_two_meanings_and_a_macs_own_are_free(open_window, monkeypatch, is_mac, example):
    monkeypatch.setattr(keys, "IS_MAC", is_mac)
    window = open_window(f"example {example}").window
    found = shortcuts(window)
    assert max(found.values()) == 1 and {"Ctrl+Return", "Ctrl+K", "Ctrl+]"} <= set(found)
    assert is_mac == (not {"Ctrl+,", "Ctrl+."} & set(found))
    assert window.toolbar.entries["train"].shortcut().toString() == (
        "Ctrl+Return" if is_mac else "F5"
    )


def test_training_needs_no_function_key(student):
    student.flat_out()
    student.wait_for(student.window.isActiveWindow)
    student.qtbot.keyClick(student.window, Qt.Key.Key_K, CTRL)
    student.settle()
    assert student.run.epoch == 1
    student.qtbot.keyClick(student.window, Qt.Key.Key_Return, CTRL)
    student.settle()
    assert "Solved" in student.message


def test_ctrl_enter_in_an_answer_goes_on_and_does_not_train(student, folder):
    (folder / "own.md").write_text("> Predict: So?")
    student.window.open([folder / "own.md"])
    student.settle()
    view = student.window.sidebar.lesson
    (box := view.cards[-1].box).setFocus()
    student.wait_for(box.hasFocus)
    student.qtbot.keyClick(box, Qt.Key.Key_Return, CTRL)
    student.settle()
    assert student.run.epoch == 0 and view.progress.waiting is None


def test_a_macbooks_delete_key_removes_a_pattern(student):
    table = student.panel("patterns").table
    table.setFocus()
    student.wait_for(table.hasFocus)
    table.selectRow(1)
    student.qtbot.keyClick(table, Qt.Key.Key_Backspace)
    student.settle()
    assert student.snapshot.patterns.names == ("neither", "first", "both")


def test_dont_save_is_marked_as_destructive(student):
    student.command("set bias h1 1")
    student.window.close()
    box = student.shown(QMessageBox)
    roles = {button.text(): box.buttonRole(button) for button in box.buttons()}
    assert roles["Don't save"] == QMessageBox.ButtonRole.DestructiveRole
    assert roles["Save"] == QMessageBox.ButtonRole.AcceptRole
