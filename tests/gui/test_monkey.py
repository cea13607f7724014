"""A long random sequence of window actions, during training, must neither crash nor hang."""

import os
import random

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QSlider,
    QWidget,
)

import pdpsim
from pdpsim.gui.widgets.figure_view import FigureView

ACTIONS = int(os.environ.get("PDPSIM_MONKEY_ACTIONS", "300"))
SEEDS = range(int(os.environ.get("PDPSIM_MONKEY_SEEDS", "2")))
KEYS = [
    getattr(Qt.Key, f"Key_{name}")
    for name in [
        "Up",
        "Down",
        "Left",
        "Right",
        "Return",
        "Escape",
        "Space",
        "F",
        "Delete",
        "PageUp",
    ]
]
TEXTS = ["0", "1", "-3.5", "2", "1e9", "x", "", "0,5", "<b>", "100"]
COMMANDS = [
    *("build 3 2 2 1", "build 25 4 2 skip", "build 2 1", "generate parity 3", "generate addition"),
    *(
        "start pa",
        "set rule chir",
        "set rule bp",
        "set rule pa",
        "rewind 1",
        "undo",
        "redo",
        "tall",
    ),
    *("add connection 3 4", "set mode cascade 1", "set single 1", "set single 0", "set lflag 0"),
    *("remove patterns 0 1 2 3", "hold out 0", "set state epochno 50", "set env ipattern 1 0 -2"),
    *("save project m.pdp", "get project m.pdp", "set param lrate 1000", "set mode linear 1"),
]
# These end the test or take long, and have tests of their own.
AVOIDED = ("Quit", "About", "Studies", "Theme", "Projector", "Experiment")


def entries(menu):
    submenus = {m.menuAction(): m for m in menu.findChildren(QMenu)}
    for entry in menu.actions():
        if (
            entry.isEnabled()
            and entry.isVisible()
            and not entry.text().replace("&", "").startswith(AVOIDED)
        ):
            if entry in submenus:
                submenus[entry].aboutToShow.emit()
                yield from entries(submenus[entry])
            elif not entry.isSeparator():
                yield entry


def poke(student, rng):
    """Use one of the controls that are on view."""
    kinds = QAbstractButton | QAbstractItemView | QComboBox | QLineEdit | QSlider | FigureView
    on_view = [
        w for w in student.window.findChildren(QWidget) if isinstance(w, kinds) and w.isVisible()
    ]
    views = [w for w in on_view if isinstance(w, FigureView | QAbstractItemView)]
    widget, bot = rng.choice(on_view + 4 * views), student.qtbot
    if isinstance(widget, QLineEdit):
        widget.selectAll()
        bot.keyClicks(widget, rng.choice(TEXTS))
        bot.keyClick(widget, Qt.Key.Key_Return)
    elif isinstance(widget, QComboBox):
        bot.keyClick(widget, rng.choice(KEYS[:2]))
    else:
        surface = widget.viewport() if isinstance(widget, QAbstractItemView) else widget
        point = QPoint(rng.randrange(surface.width() + 1), rng.randrange(surface.height() + 1))
        student.click(surface, pos=point)
        if rng.random() < 0.2:
            QApplication.sendEvent(
                surface, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point)
            )
        elif widget in views:
            bot.keyClick(widget, rng.choice([*KEYS, "1", "-"]))


def answer_what_opened(student, rng):
    for widget in QApplication.topLevelWidgets():
        if isinstance(widget, QMenu) and widget.isVisible():
            choices = list(entries(widget))
            widget.close()
            if choices:
                rng.choice(choices).trigger()
        elif isinstance(widget, QDialog) and widget.isVisible():
            goes_ahead = rng.random() < 0.6 and not isinstance(widget, QFileDialog)
            student.qtbot.keyClick(widget, Qt.Key.Key_Return) if goes_ahead else widget.reject()


@pytest.mark.parametrize("seed", SEEDS)
def test_random_actions_leave_a_window_that_answers_and_saves(student, seed):
    rng = random.Random(seed)
    for _ in range(ACTIONS):
        chance = rng.random()
        if chance < 0.1 and student.window.toolbar.button("train").text() == "Train":
            student.command("train 1000000", settle=False)
        elif chance < 0.25:
            student.command(rng.choice(COMMANDS), settle=False)
        elif chance < 0.55:
            rng.choice(list(entries(student.window.menuBar()))).trigger()
        else:
            poke(student, rng)
        student.qtbot.wait(rng.choice([0, 0, 1, 35]))
        answer_what_opened(student, rng)
        assert "inside pdpsim" not in student.message
    student.controller.stop()
    student.wait_for(lambda: answer_what_opened(student, rng) or student.controller.is_idle)
    student.controller.stop()
    student.command("example xor train 5")
    student.command("save project last.pdp")
    assert np.array_equal(pdpsim.open("last.pdp").run.weights, student.run.weights)
