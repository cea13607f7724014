"""A panel whose figure is chosen by a command, and so is kept with the model."""

from collections.abc import Callable, Mapping
from typing import ClassVar, TypeVar

from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.panels.insight.background import BackgroundPanel
from pdpsim.gui.panels.panel import Corner
from pdpsim.gui.widgets.basics import Field, tooltip, with_properties
from pdpsim.gui.widgets.chart_view import ChartView
from pdpsim.gui.widgets.wheel import ComboBox

T = TypeVar("T")


class ChosenPanel(BackgroundPanel[T]):
    """A row of choosers over a chart. Its id is what `Views.front` calls it."""

    corner: ClassVar[Corner] = "top left"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view, self.row = ChartView(controller), QHBoxLayout(bar := QWidget())
        bar.setObjectName("tools")  # Its type stays small in projector mode, so that it fits.
        self.row.setContentsMargins(8, 6, 8, 2)
        self.row.setSpacing(4)
        self.column.addWidget(bar)
        self.column.addWidget(self.view, 1)

    def add_chooser(self, name: str, choose: Callable[[str], None]) -> ComboBox:
        chooser = with_properties(ComboBox(), accessibleName=name, toolTip=name)
        chooser.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        chooser.setMinimumWidth(4 * self.controller.theme.em)
        chooser.setMaximumWidth(13 * self.controller.theme.em)
        chooser.activated.connect(lambda _: choose(chooser.currentData()))
        self.row.addWidget(chooser)
        return chooser

    def add_field(self, name: str, meaning: str, enter: Callable[[str], None]) -> Field:
        def finish() -> None:
            if field.isModified():
                field.setModified(False)
                with self.controller.reporting():
                    enter(field.text())

        field = with_properties(Field(), accessibleName=name, placeholderText=name)
        field.setToolTip(tooltip(meaning))
        field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        field.setMinimumWidth(5 * self.controller.theme.em)
        field.editingFinished.connect(finish)
        self.row.addWidget(field, 1)
        return field


def offer(chooser: ComboBox, texts: Mapping[str, str], chosen: str) -> None:
    """`texts` are by the value that each stands for. An open list is left alone if it can be."""
    if list(texts) != [chooser.itemData(k) for k in range(chooser.count())]:
        chooser.clear()
        for value, text in texts.items():
            chooser.addItem(text, value)
    if not chooser.view().isVisible():
        chooser.setCurrentIndex(list(texts).index(chosen))


def fill(field: Field, text: str) -> None:
    """Unless the user is typing there."""
    if not field.isModified() and field.text() != text:
        field.setText(text)
        field.setCursorPosition(0)
