"""The decision regions of a network with two inputs, in which points can be placed by hand."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QIcon,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QPixmap,
)
from PySide6.QtWidgets import QApplication, QHBoxLayout, QSizePolicy, QToolButton, QWidget

from pdpsim.analysis.hidden.regions import chooses_a_class, has_regions, regions_of
from pdpsim.figures.readout import Reading
from pdpsim.figures.regions import RegionsChart, paint_point
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Activity
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.widgets.basics import plain_label, with_properties
from pdpsim.gui.widgets.chart_view import ChartView
from pdpsim.gui.widgets.keys import DELETE
from pdpsim.gui.widgets.wheel import ComboBox
from pdpsim.model.arrays import Floats
from pdpsim.simulation.snapshot import Snapshot


@dataclass(eq=False)
class _Drag:
    """It is a single undo step."""

    name: str
    start: QPointF
    moved: bool = False


class RegionsView(ChartView):
    """A click presents a point. Only while `placing` does the mouse change the patterns."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.placing: int | None = None
        """The class that a click adds a point of."""
        self._chart: RegionsChart | None = None
        self._drag: _Drag | None = None
        self._chosen = ""
        """The name of the point that Delete removes."""
        self._last_number = 0

    @property
    def has_placed(self) -> bool:
        return self._last_number > 0

    def forget(self) -> None:
        self._chosen, self._drag, self._last_number = "", None, 0

    def paint_over(self, painter: QPainter) -> None:
        super().paint_over(painter)
        chart = self.painted
        self._chart = chart if isinstance(chart, RegionsChart) and chart.scales else None
        if self._chart and self.placing is not None and (row := self._row(self._chosen)) >= 0:
            theme = self.controller.theme
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.accent), 2))
            for at in self._chart.pixels()[self._chart.regions.rows == row].tolist():
                painter.drawEllipse(QPointF(*at), 0.7 * theme.em, 0.7 * theme.em)

    def read(self, point: QPointF) -> tuple[list[Reading], str]:
        editing = "Drag to move it. Right-click to remove it."
        return super().read(point)[0], "Click to present it." if self.placing is None else editing

    def _name_at(self, point: QPointF) -> str:
        if not self._chart or (k := self._chart.point_at(point)) is None:
            return ""
        return self._chart.regions.run.patterns.names[int(self._chart.regions.rows[k])]

    def _row(self, name: str) -> int:
        """Among the patterns as they are now; -1 if it has gone."""
        patterns = self.controller.snapshot.patterns
        return patterns.names.index(name) if name in patterns.names else -1

    def _place_of(self, point: QPointF) -> list[float]:
        """Within the plot, and with no more digits than a pixel can tell."""
        assert self._chart and self._chart.scales
        place = []
        for scale, pixel in zip(self._chart.scales, (point.x(), point.y()), strict=True):
            digits = 2 - math.floor(math.log10((scale.high - scale.low) / 1.2))
            low, high = scale.low + 10.0**-digits, scale.high - 10.0**-digits
            place.append(round(min(max(scale.value(pixel), low), high), digits) + 0.0)
        return place

    def mousePressEvent(self, event: QMouseEvent) -> None:
        controller, point = self.controller, event.position()
        row = self._row(name := self._name_at(point))
        if event.button() != Qt.MouseButton.LeftButton or not self._chart:
            return
        if self.placing is None:
            super().mousePressEvent(event)
            if row >= 0 and controller.activity is Activity.IDLE:
                controller.send(commands.view(controller.snapshot.patterns, row))
        elif row >= 0:
            self._chosen, self._drag = name, _Drag(name, point)
            self.update()
        elif self._chart.plot.contains(point):
            self._chosen, targets = (
                self._new_name(),
                self._chart.regions.kinds[self.placing].targets,
            )
            controller.send(commands.add_point(self._chosen, [*self._place_of(point), *targets]))

    def _new_name(self) -> str:
        """The last point may not be in the snapshot yet, so its number is remembered."""
        names = set(self.controller.snapshot.patterns.names)
        self._last_number = max(self._last_number, len(names)) + 1
        while f"p{self._last_number}" in names:
            self._last_number += 1
        return f"p{self._last_number}"

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if drag := self._drag:
            distance = (event.position() - drag.start).manhattanLength()
            drag.moved |= distance >= QApplication.startDragDistance() / 2
            self._move_point(drag, event.position(), is_draft=True)
        elif self.placing is None:
            super().mouseMoveEvent(event)
            if not self.zoom:
                self.unsetCursor()
        else:
            shape = Qt.CursorShape
            is_on_point = self._name_at(event.position())
            self.setCursor(shape.SizeAllCursor if is_on_point else shape.CrossCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if drag:
            self._move_point(drag, event.position(), is_draft=False)

    def _move_point(self, drag: _Drag, point: QPointF, *, is_draft: bool) -> None:
        if drag.moved and self._chart and (row := self._row(drag.name)) >= 0:
            send = self.controller.send_draft if is_draft else self.controller.send
            send(commands.move_point(row, *self._place_of(point)), gesture=drag)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.placing is None:
            super().mouseDoubleClickEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.placing is not None and (name := self._name_at(QPointF(event.pos()))):
            self._remove(name)
        else:
            super().contextMenuEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.placing is not None and event.key() in DELETE:
            self._remove(self._chosen)
        else:
            super().keyPressEvent(event)

    def _remove(self, name: str) -> None:
        if (row := self._row(name)) >= 0:
            self._chosen = ""
            self.controller.send(commands.remove_patterns(self.controller.snapshot.patterns, [row]))


class RegionsPanel(Panel):
    id = "regions"
    title = "Regions"
    corner = "top right"
    comes_forward = True
    share_of_time = 0.5

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view = RegionsView(controller)
        self.edit_button = with_properties(
            QToolButton(),
            text="Edit points",
            checkable=True,
            toolTip="Place, move or remove points",
        )
        self.edit_button.clicked.connect(self._choose_editing)
        self.output = with_properties(ComboBox(), accessibleName="Output", toolTip="Output")
        self.output.activated.connect(self.follow)
        self.tools = [self.output, self.edit_button]
        self.kind = with_properties(ComboBox(), accessibleName="Class of new points")
        self.kind.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        self.kind.setMaximumWidth(14 * controller.theme.em)
        self.kind.activated.connect(self._follow_choices)
        self.clear_button = with_properties(QToolButton(), text="Remove all", objectName="choice")
        self.clear_button.clicked.connect(self._remove_all)
        self.bar = QWidget()
        row = QHBoxLayout(self.bar)
        row.setContentsMargins(8, 4, 8, 0)
        row.addWidget(plain_label("Click to add", "muted"))
        row.addWidget(self.kind)
        row.addStretch()
        row.addWidget(self.clear_button)
        self.bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.bar.hide()
        self.column.addWidget(self.bar)
        self.column.addWidget(self.view)
        self._model: object = None
        self._is_chosen = False
        """Whether the user has pressed Edit points for this model."""
        self._offered: object = None
        self._limits: Floats | None = None
        """They hold still while points are edited."""

    def applies_to(self, snapshot: Snapshot) -> bool:
        return has_regions(snapshot.run)

    def refresh(self, snapshot: Snapshot) -> None:
        run, labels = snapshot.run, snapshot.network.output_labels
        is_several = len(labels) > 1 and not chooses_a_class(run)
        # A click can say one class, but not several outputs. CHIR's inputs are only on or off.
        can_edit = not (is_several or run.program.has_two_states)
        if snapshot.document.identity is not self._model:
            self._model, self._limits = snapshot.document.identity, None
            self.view.forget()
            self._is_chosen = False
        if not (self._is_chosen or self.view.has_placed):  # An empty plane is ready for points.
            self.edit_button.setChecked(not len(run.patterns))
        if labels != tuple(map(self.output.itemText, range(self.output.count()))):
            self.output.clear()
            self.output.addItems(labels)
        is_editing = can_edit and self.edit_button.isChecked()
        self.output.setVisible(is_several)
        self.edit_button.setVisible(can_edit)
        self.bar.setVisible(is_editing)
        self.clear_button.setEnabled(bool(len(run.patterns)))
        regions = regions_of(run, self.output.currentIndex(), self._limits if is_editing else None)
        self._limits, chart = regions.limits, RegionsChart(regions)
        self._offer_kinds(chart)
        self.view.placing = self.kind.currentIndex() if is_editing else None
        self.view.show_figure(chart)

    def _choose_editing(self) -> None:
        self._is_chosen = True
        self._follow_choices()

    def _follow_choices(self) -> None:
        """At once, even if training has this panel lag: the next click depends on it."""
        self._next_refresh = 0.0
        self.follow()

    def _offer_kinds(self, chart: RegionsChart) -> None:
        names, theme = [kind.name for kind in chart.regions.kinds], self.controller.theme
        if (names, theme) == self._offered:
            return
        self._offered, chosen = (names, theme), self.kind.currentIndex()
        self.kind.clear()
        for k, (name, colour) in enumerate(zip(names, chart.colours(theme), strict=True)):
            picture = QPixmap(32, 32)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint_point(painter, QPointF(16, 16), 12, k, colour, theme)
            self.kind.addItem(QIcon(picture), name)
        self.kind.setCurrentIndex(chosen if 0 <= chosen < len(names) else 0)

    def _remove_all(self) -> None:
        patterns = self.controller.snapshot.patterns
        self.controller.stop_and_send(commands.remove_patterns(patterns, range(len(patterns))))
