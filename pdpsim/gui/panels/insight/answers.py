"""The confusion matrix and the gallery of mistakes. In both, a click leads to patterns."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QHBoxLayout, QScrollBar

from pdpsim.analysis.confusion import Answers, answering, has_confusion
from pdpsim.analysis.handwriting import Hand
from pdpsim.figures.confusion import Cell, ConfusionMatrix
from pdpsim.figures.figure import Notice
from pdpsim.figures.mistakes import Gallery, has_gallery, tiles_in
from pdpsim.figures.readout import Reading
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller, Subset
from pdpsim.gui.panels.insight.background import BackgroundPanel, basis_of_results
from pdpsim.gui.widgets.basics import with_properties
from pdpsim.gui.widgets.figure_view import FigureView
from pdpsim.gui.widgets.wheel import ComboBox, WheelSteps
from pdpsim.model.steps import Steps
from pdpsim.simulation.snapshot import Snapshot


class _SpotView(FigureView):
    """A figure with spots to click. The one under the pointer is outlined and described."""

    reads_at_once = True
    painted: Any

    def __init__(
        self, controller: Controller, on_click: Callable[[Any, Any], None], hint: str
    ) -> None:
        super().__init__(controller)
        self.setMouseTracking(True)
        self._on_click = on_click
        self._hint = hint

    def _spot_at(self, point: QPointF | None) -> Any:
        has_spots = point is not None and not isinstance(self.painted, Notice)
        return self.painted.spot_at(point) if has_spots else None

    def paint_over(self, painter: QPainter) -> None:
        if (spot := self._spot_at(self._pointer)) is not None:
            painter.setPen(QPen(QColor(self.controller.theme.ink), 2))
            painter.drawRect(self.painted.rect_of(spot))

    def read(self, point: QPointF) -> tuple[list[Reading], str]:
        spot = self._spot_at(point)
        return ([], "") if spot is None else ([Reading(self.painted.describe(spot))], self._hint)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shapes, spot = Qt.CursorShape, self._spot_at(event.position())
        self.setCursor(shapes.ArrowCursor if spot is None else shapes.PointingHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        spot = self._spot_at(event.position())
        if spot is not None and event.button() == Qt.MouseButton.LeftButton:
            self._on_click(self.painted, spot)


class _AnswersPanel(BackgroundPanel[Answers]):
    """About one set of patterns, which the user chooses."""

    corner = "top right"
    view: FigureView

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.sets = with_properties(ComboBox(), accessibleName="Set", toolTip="Which patterns")
        self.sets.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        self.sets.setMaximumWidth(130)
        self.sets.textActivated.connect(self._choose)
        self.sets.hide()
        self.tools = [self.sets]
        self._chosen: str | None = None

    def basis(self, snapshot: Snapshot) -> object:
        return basis_of_results(snapshot)

    def choices(self) -> object:
        return self._chosen

    def question(self, snapshot: Snapshot) -> Steps[Answers]:
        return answering(snapshot.run, self._chosen)

    def show_answer(self, answer: Answers) -> None:
        names = list(answer.run.patterns.sets)
        if names != [self.sets.itemText(k) for k in range(self.sets.count())]:
            self.sets.clear()
            self.sets.addItems(names)
        if not self.sets.view().isVisible():
            self.sets.setCurrentText(answer.set_name)
        self.sets.setVisible(len(names) > 1)

    def _choose(self, name: str) -> None:
        self._chosen = name
        self.follow()


class ConfusionPanel(_AnswersPanel):
    id = "confusion"
    title = "Confusion"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view = _SpotView(controller, self._show_patterns, "Click to list them in Patterns.")
        self.column.addWidget(self.view)

    def applies_to(self, snapshot: Snapshot) -> bool:
        return has_confusion(snapshot.run)

    def show_answer(self, answer: Answers) -> None:
        super().show_answer(answer)
        self.view.show_figure(ConfusionMatrix(answer))

    def _show_patterns(self, matrix: ConfusionMatrix, cell: Cell) -> None:
        answers = matrix.answers
        wanted, predicted = map(answers.class_name, cell)
        caption = (
            f"{answers.set_name}, target {wanted}, predicted {predicted} "
            f"at epoch {answers.run.epochs_done:,}"
        )
        self.controller.show_patterns(Subset(answers.run.patterns, answers.rows_in(*cell), caption))


class MistakesPanel(_AnswersPanel):
    id = "mistakes"
    title = "Mistakes"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view = _SpotView(controller, self._present, "Click to present it.")
        self.bar, self._wheel = QScrollBar(Qt.Orientation.Vertical), WheelSteps()
        self._hand_of = lru_cache(maxsize=1)(Hand.of)
        self.bar.valueChanged.connect(self.redraw)
        row = QHBoxLayout()
        row.addWidget(self.view)
        row.addWidget(self.bar)
        self.column.addLayout(row)

    def applies_to(self, snapshot: Snapshot) -> bool:
        return has_gallery(snapshot.run)

    def show_answer(self, answer: Answers) -> None:
        super().show_answer(answer)
        rows, columns = tiles_in(QRectF(self.view.rect()), self.controller.theme.em)
        self.bar.setPageStep(rows)
        self.bar.setMaximum(max(0, -(-len(answer.mistakes) // columns) - rows))
        self.bar.setEnabled(self.bar.maximum() > 0)
        hand = self._hand_of(answer.run.network, answer.run.patterns)
        self.view.show_figure(Gallery(answer, hand, self.bar.value()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.bar.setValue(self.bar.value() - self._wheel.take(event.angleDelta().y()))

    def _present(self, gallery: Gallery, index: int) -> None:
        patterns = gallery.answers.run.patterns
        if patterns.names == self.controller.snapshot.patterns.names:
            self.controller.send(commands.view(patterns, int(gallery.answers.rows[index])))
