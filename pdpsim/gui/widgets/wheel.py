"""The wheel changes only what has the focus. Elsewhere it scrolls the page, or does nothing.

Use these controls in place of Qt's own, which change whenever the pointer is over them.
"""

# ruff: noqa: TID251

from typing import Any

from PySide6 import QtWidgets
from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent

NOTCH = 120
"""One click of a mouse wheel, in Qt's eighths of a degree."""


def is_coasting(event: QWheelEvent) -> bool:
    """Whether the fingers have already left the trackpad."""
    return event.phase() == Qt.ScrollPhase.ScrollMomentum


class WheelSteps:
    """Adds up a trackpad's small moves into whole steps."""

    def __init__(self) -> None:
        self._rest = 0.0

    def take(self, angle: int, per_notch: float = 1) -> int:
        if angle * self._rest < 0:  # The user has turned back.
            self._rest = 0.0
        self._rest += angle * per_notch
        steps = int(self._rest / NOTCH)
        self._rest -= steps * NOTCH
        return steps


class ComboBox(QtWidgets.QComboBox):
    """It ignores the wheel even with the focus, which it keeps long after a choice is made."""

    def __init__(self, **properties: Any) -> None:
        super().__init__(**properties)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class SpinBox(QtWidgets.QSpinBox):
    def __init__(self, **properties: Any) -> None:
        super().__init__(**properties)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if is_meant_for(self, event):
            super().wheelEvent(event)


class Slider(QtWidgets.QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        if is_meant_for(self, event):
            super().wheelEvent(event)


class _TabBar(QtWidgets.QTabBar):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class TabWidget(QtWidgets.QTabWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setTabBar(_TabBar())


def is_meant_for(widget: QtWidgets.QWidget, event: QWheelEvent) -> bool:
    event.ignore()
    return widget.hasFocus() and not is_coasting(event)
