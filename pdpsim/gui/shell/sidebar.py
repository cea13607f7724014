"""The column beside the model: the settings and, once one is opened, a lesson."""

from pathlib import Path

from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.shell.settings_form import SettingsForm
from pdpsim.gui.widgets.basics import IconButton
from pdpsim.gui.widgets.reader import Reader
from pdpsim.gui.widgets.wheel import TabWidget


class Sidebar(TabWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setTabBarAutoHide(True)
        self.setDocumentMode(True)
        self._controller = controller
        self.settings_form = SettingsForm(controller)
        self.lesson = Reader(controller)
        self.lesson.setAccessibleName("Lesson")
        self.addTab(self.settings_form, "Settings")
        self.tabBar().setDrawBase(False)
        self.close_button = IconButton(controller, "close", "Close the lesson")
        self.close_button.clicked.connect(self.close_lesson)
        self.setCornerWidget(self.close_button)
        controller.theme_changed.connect(self._fit)
        self.close_lesson()

    def open_lesson(self, path: Path) -> None:
        if self.lesson.read(path):
            self.setCurrentIndex(self.insertTab(0, self.lesson, "Lesson"))
            self.show()
            self._fit()

    def close_lesson(self) -> None:
        if self.count() > 1:
            self.removeTab(0)
        self.lesson.setParent(self)
        self.lesson.hide()
        self._fit()

    def _fit(self) -> None:
        em, has_lesson = self._controller.theme.em, self.count() > 1
        self.close_button.setVisible(has_lesson)
        self.setFixedWidth(min(26 * em, 400) if has_lesson else round(17.5 * em))
