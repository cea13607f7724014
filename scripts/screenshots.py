"""Remake the manual's screenshots in docs/images, from the real window."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from pdpsim.course.catalogue import lessons
from pdpsim.course.lesson import Goal, Try
from pdpsim.gui.lesson.cards import QuestionCard
from pdpsim.gui.shell.app import start
from pdpsim.gui.shell.window import MainWindow

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"


def wait() -> None:
    """In an event loop, since QTest's own wait would keep Python from training meanwhile."""
    QTimer.singleShot(300, (loop := QEventLoop()).quit)
    loop.exec()


def settle(window: MainWindow) -> None:
    wait()
    while not window.controller.is_idle:
        wait()


def main_window(window: MainWindow) -> QWidget:
    return window


def in_a_lesson(window: MainWindow) -> QWidget:
    window.sidebar.open_lesson(next(path for path in lessons() if "backprop" in path.name))
    view = window.sidebar.lesson
    assert view
    view.go_to([step.title for step in view.lesson.steps].index("A circle"))
    settle(window)
    card = view.cards[-1]
    assert isinstance(card, QuestionCard)
    card.box.setPlainText("No: two lines cannot close a shape.")
    card.button.click()
    settle(window)
    while isinstance(part := view.progress.waiting, Try | Goal):
        view.press(part)
        settle(window)
    return window


def experiment_window(window: MainWindow) -> QWidget:
    shown = window.experiments.open_experiment()
    shown.resize(1280, 720)
    return shown


SHOTS: dict[str, tuple[str, str, Callable[[MainWindow], QWidget]]] = {
    "window": ("light", "example adder4x1x1x1x3 speed max strain test 2+1", main_window),
    "digits-dark": ("dark", "example digits speed max ptrain test 3", main_window),
    "lesson": ("light", "example xor", in_a_lesson),
    "experiment-window": (
        "light",
        "example adder4x1x1x3 ensemble 200 biases=clamped,free",
        experiment_window,
    ),
}


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QApplication()
    for name, (scheme, commands, subject_of) in SHOTS.items():
        with tempfile.TemporaryDirectory() as home:
            window = start(Path(home), commands)
            window.appearance.choose_scheme(scheme)
            window.sidebar.welcome.hide()
            window.showNormal()
            window.resize(1366, 768)
            settle(window)
            subject = subject_of(window)
            settle(window)
            subject.grab().save(str(IMAGES / f"{name}.png"))
            window.close_without_asking()


if __name__ == "__main__":
    main()
