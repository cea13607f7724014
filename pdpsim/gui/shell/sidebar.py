"""The column beside the model: the settings and, once one is opened, a lesson."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QVBoxLayout, QWidget

from pdpsim.course.catalogue import lesson_file, lessons
from pdpsim.course.markup import read_lesson
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.lesson.view import LessonView
from pdpsim.gui.widgets.basics import (
    IconButton,
    commit_typing,
    plain_label,
    scrolling,
    with_properties,
)
from pdpsim.gui.widgets.settings_form import SettingsForm
from pdpsim.gui.widgets.wheel import TabWidget
from pdpsim.model.errors import PdpError


class Sidebar(TabWidget):
    def __init__(self, controller: Controller, preferences: QSettings) -> None:
        super().__init__()
        self.setTabBarAutoHide(True)
        self.setDocumentMode(True)
        self._controller, self._preferences = controller, preferences
        self._notebook = controller.snapshot.document.notebook.identity
        self.settings_form = SettingsForm(controller)
        self.lesson: LessonView | None = None
        self.start_button = with_properties(QPushButton("Start lesson 1"), objectName="main")
        self.start_button.clicked.connect(lambda: self.open_lesson(next(iter(lessons()))))
        self.welcome = self._welcome()
        self.addTab(page := QWidget(), "Settings")
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(scrolling(self.settings_form), 1)
        column.addWidget(self.welcome)
        self.welcome.setVisible(preferences.value("welcome", "on") == "on")
        self.tabBar().setDrawBase(False)
        self.close_button = IconButton(controller, "close", "Close the lesson")
        self.close_button.clicked.connect(self.close_lesson)
        self.setCornerWidget(self.close_button)
        controller.theme_changed.connect(self._fit)
        controller.changed.connect(self._follow_notebook)
        self._fit()

    def _welcome(self) -> QFrame:
        card = with_properties(QFrame(), objectName="notice")
        dismiss = IconButton(self._controller, "close", "Not now. The Lessons menu has them all.")
        dismiss.clicked.connect(self._end_welcome)
        grid = QGridLayout(card)
        grid.addWidget(plain_label("New here?", "heading"), 0, 0)
        grid.addWidget(dismiss, 0, 1)
        grid.addWidget(self.start_button, 1, 0, 1, 2)
        return card

    def _end_welcome(self) -> None:
        self._preferences.setValue("welcome", "off")
        self.welcome.hide()

    def open_lesson(self, path: Path, step_title: str = "") -> None:
        """At the step with this title, or else at the first that is not done."""
        try:
            lesson = read_lesson(path.absolute())
        except PdpError as error:
            self._controller.tell("error", str(error))
            return
        self._remove_lesson()
        self._end_welcome()
        view = self.lesson = LessonView(self._controller, lesson)
        view.lesson_wanted.connect(self.open_lesson)
        self.setCurrentIndex(self.insertTab(0, view, "Lesson"))
        self.show()
        self._fit()
        steps = view.progress.lesson_work.steps[: len(lesson.steps)]
        named = [k for k, step in enumerate(steps) if step.title == step_title]
        undone = [k for k, step in enumerate(steps) if not step.is_done]
        view.go_to((named or undone or [0])[0])

    def close_lesson(self) -> None:
        self._remove_lesson()
        self._controller.write_notebook(lambda notebook: replace(notebook, bookmark=None))

    def _remove_lesson(self) -> None:
        commit_typing()
        if self.lesson:
            self.removeTab(0)
            self.lesson.close()
            self.lesson.deleteLater()
        self.lesson = None
        self._fit()

    def _follow_notebook(self) -> None:
        """A project opens at the step that it was saved in."""
        document = self._controller.snapshot.document
        notebook = document.notebook
        if notebook.identity is self._notebook:
            return
        self._notebook = notebook.identity
        self._remove_lesson()
        if notebook.bookmark and (work := notebook.lesson(notebook.bookmark.lesson)):
            if path := lesson_file(work.file_name, document.file):
                self.open_lesson(path, notebook.bookmark.step)
            else:
                text = (
                    f"To go on with “{work.title}”, open {work.file_name}. Your answers are kept."
                )
                self._controller.tell("output", text)

    def _fit(self) -> None:
        em = self._controller.theme.em
        self.close_button.setVisible(self.lesson is not None)
        self.setFixedWidth(min(26 * em, 400) if self.lesson else round(17.5 * em))
