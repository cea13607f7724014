"""The keys that differ between systems. On a Mac, Qt reads ⌘ for Ctrl."""

import sys

from PySide6.QtCore import Qt

IS_MAC = sys.platform == "darwin"
_WITHOUT_FUNCTION_KEY = {
    "F4": "Ctrl+Shift+J",
    "F5": "Ctrl+Return",
    "Shift+F5": "Ctrl+Shift+Return",
    "F6": "Ctrl+J",
    "F7": "Ctrl+K",
    "F8": "Ctrl+L",
    "F9": "Ctrl+Shift+T",
}
DELETE = Qt.Key.Key_Delete, Qt.Key.Key_Backspace
"""The key that a MacBook calls delete is Qt's Backspace."""


def laptop_keys(function_key: str) -> list[str]:
    """A laptop's F keys often set its brightness and sound. Menus show the first of these."""
    keys = [function_key, _WITHOUT_FUNCTION_KEY[function_key]]
    return keys[::-1] if IS_MAC else keys


def speed_keys(*, faster: bool) -> list[str]:
    """On a Mac, ⌘, means settings and ⌘. means cancel."""
    keys = ["Ctrl+.", "Ctrl+]"] if faster else ["Ctrl+,", "Ctrl+["]
    return keys[1:] if IS_MAC else keys
