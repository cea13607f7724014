"""The part of the experiment form that says what to train on in turn."""

from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from pdpsim.analysis.experiments.stages import MAX_STAGES
from pdpsim.gui.widgets.basics import with_properties
from pdpsim.gui.widgets.wheel import ComboBox, SpinBox
from pdpsim.model.patterns import EVERY_SET

USUAL_EPOCHS = 100


class StagesForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[tuple[ComboBox, SpinBox]] = []
        self._names = [EVERY_SET]
        self.more = with_properties(QToolButton(), text="Add a stage")
        self.fewer = with_properties(QToolButton(), text="Remove")
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.addWidget(self.more, MAX_STAGES, 0)
        self._grid.addWidget(self.fewer, MAX_STAGES, 1)
        self.more.clicked.connect(self._add)
        self.fewer.clicked.connect(self._remove)
        self._add()
        self._add()

    def __str__(self) -> str:
        for _, epochs in self.rows:
            epochs.interpretText()
        return "/".join(f"{box.currentText()}:{epochs.value()}" for box, epochs in self.rows)

    def offer(self, sets: list[str]) -> None:
        """Other sets start the form again, with the first of them and then all."""
        if (names := [*sets, EVERY_SET]) != self._names:
            self._names = names
            for k, (box, _) in enumerate(self.rows):
                box.clear()
                box.addItems(names)
                box.setCurrentText(EVERY_SET if k else names[0])

    def _add(self) -> None:
        row = len(self.rows)
        box = with_properties(ComboBox(), accessibleName=f"Set of stage {row + 1}")
        box.addItems(self._names)
        box.setCurrentText(EVERY_SET)
        epochs = SpinBox(minimum=1, maximum=10**7, value=USUAL_EPOCHS, suffix=" epochs")
        epochs.setAccessibleName(f"Epochs of stage {row + 1}")
        for column, widget in enumerate([box, epochs]):
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._grid.addWidget(widget, row, column)
        self.rows.append((box, epochs))
        self._enable()

    def _remove(self) -> None:
        for widget in self.rows.pop():
            widget.hide()
            widget.deleteLater()
        self._enable()

    def _enable(self) -> None:
        self.more.setEnabled(len(self.rows) < MAX_STAGES)
        self.fewer.setEnabled(len(self.rows) > 1)
