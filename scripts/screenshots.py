"""Remake the manual's screenshots in docs/images, from the real window."""

import os
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pdpsim.gui.shell.app import start

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
SHOTS = {
    "window": ("light", "example adder4x1x1x1x3 strain test 2+1"),
    "digits-dark": ("dark", "example digits ptrain test 3"),
}


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication()
    for name, (scheme, commands) in SHOTS.items():
        with tempfile.TemporaryDirectory() as home:
            window = start(Path(home), commands)
            window.toolbar.speed.setValue(window.toolbar.speed.maximum())
            window.appearance.choose_scheme(scheme)
            window.showNormal()
            window.resize(1366, 768)
            while not window.controller.is_idle:
                application.processEvents()
            QTest.qWait(300)
            window.grab().save(str(IMAGES / f"{name}.png"))
            window.close_without_asking()


if __name__ == "__main__":
    main()
