"""The user's choice of theme and font size, which is remembered."""

from dataclasses import replace

from PySide6.QtCore import QObject, QSettings, QSize, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from pdpsim.figures.theme import DARK, LIGHT
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.shell.stylesheet import apply_theme

SCHEMES = ("system", "light", "dark")
PROJECTOR_EM = 18
LARGE_SCREEN = QSize(1800, 1000)
"""From this size on, in pixels, all type is a little larger."""


class Appearance(QObject):
    def __init__(self, controller: Controller, settings: QSettings) -> None:
        super().__init__(controller)
        self._controller, self._settings = controller, settings
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.apply)

    @property
    def scheme(self) -> str:
        return str(self._settings.value("theme", "system"))

    @property
    def is_projector(self) -> bool:
        return self._settings.value("projector", "off") == "on"

    def choose_scheme(self, scheme: str) -> None:
        self._settings.setValue("theme", scheme)
        self.apply()

    def toggle_projector(self) -> None:
        self._settings.setValue("projector", "off" if self.is_projector else "on")
        self.apply()

    def apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        is_dark = system_is_dark if self.scheme == "system" else self.scheme == "dark"
        theme = DARK if is_dark else LIGHT
        if self.is_projector:  # A projector washes out greys.
            theme = replace(theme, em=PROJECTOR_EM, muted="#cfd5dd" if is_dark else "#39414b")
        if QGuiApplication.primaryScreen().size().boundedTo(LARGE_SCREEN) == LARGE_SCREEN:
            theme = replace(theme, em=round(1.16 * theme.em))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        apply_theme(application, theme)
        self._controller.set_theme(theme)
