"""What the hidden units do: in words, as a table of activations, and as geometry."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from PySide6.QtWidgets import QBoxLayout, QGridLayout, QVBoxLayout, QWidget

from pdpsim.analysis.hidden.planes import Plane, hidden_space
from pdpsim.analysis.hidden.study import (
    NO_RULES,
    HiddenUnits,
    is_beyond_logic,
    studying_hidden_units,
)
from pdpsim.figures.figure import Notice
from pdpsim.figures.hidden import Activations
from pdpsim.figures.planes import PlaneChart
from pdpsim.figures.similarity import similarity_figure
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.panels.insight.background import BackgroundPanel, Page
from pdpsim.gui.widgets.basics import with_properties
from pdpsim.gui.widgets.chart_view import ChartView
from pdpsim.gui.widgets.wheel import ComboBox
from pdpsim.model.steps import Steps
from pdpsim.programs.base.run import Run
from pdpsim.simulation.snapshot import Snapshot

ACTIVATIONS, SPACE = "Activations", "Hidden space"
TREE = "Cluster tree"
MOST_DESCRIBED = 100


class Choices(NamedTuple):
    view: str
    across: int
    up: int
    output: int


class View(NamedTuple):
    study: HiddenUnits
    plane: Plane | None


class HiddenUnitsPanel(BackgroundPanel[View]):
    id = "hidden"
    title = "Hidden units"
    companion = "regions"  # It has the hidden units' lines.

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view, self.page = ChartView(controller), Page("What the hidden units do")
        self.kind, self.across, self.up, self.output = map(
            self._combo_box, ("View", "Unit across", "Unit up", "Output")
        )
        self.page.anchorClicked.connect(lambda _: controller.show_panel("similarity"))
        choosers = QGridLayout()
        choosers.setContentsMargins(8, 6, 8, 0)
        choosers.setSpacing(4)
        for k, chooser in enumerate([self.kind, self.output, self.across, self.up]):
            choosers.addWidget(chooser, *divmod(k, 2))
        choosers.setColumnStretch(2, 1)
        words = QVBoxLayout(side := QWidget())
        words.setContentsMargins(0, 0, 0, 0)
        words.setSpacing(0)
        words.addLayout(choosers)
        words.addWidget(self.page)
        self._body = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._body.addWidget(side, 1)
        self._body.addWidget(self.view, 1)
        self.column.addLayout(self._body)

    def applies_to(self, snapshot: Snapshot) -> bool:
        return snapshot.program.takes_targets and snapshot.network.n_hidden > 0

    def refresh(self, snapshot: Snapshot) -> None:
        network = snapshot.network
        hidden = network.hidden_labels
        _offer(self.kind, [TREE] * is_beyond_logic(snapshot.run) + [ACTIVATIONS, SPACE])
        _offer(self.across, hidden)
        _offer(self.up, hidden, min(1, len(hidden) - 1))
        _offer(self.output, network.output_labels)
        kind = self.kind.currentText()
        for chooser in self.across, self.up:
            chooser.setVisible(kind == SPACE and len(hidden) > 2)
        self.output.setVisible(kind == SPACE and network.n_outputs > 1)
        super().refresh(snapshot)

    def choices(self) -> Choices:
        units = (chooser.currentIndex() for chooser in (self.across, self.up, self.output))
        return Choices(self.kind.currentText(), *units)

    def question(self, snapshot: Snapshot) -> Steps[View]:
        return _viewing(snapshot.run, self.choices())

    def show_answer(self, answer: View) -> None:
        study, plane = answer
        lines, remarks = [], []
        tree = study.similarity if self.kind.currentText() == TREE else None
        if study.similarity:
            link = f"<a href='similarity' style='color:{self.controller.theme.accent}'>"
            lines = [f"{escape(NO_RULES)} See {link}Similarity</a>."]
            remarks = [] if tree else [*study.verdicts(), study.caveat]
        else:
            for index, label in enumerate(study.labels[:MOST_DESCRIBED]):
                lines.append(f"<b>{escape(label)}</b>: {escape(study.sentence(index))}")
            remarks = [*study.verdicts(), study.caveat]
            if len(study.labels) > MOST_DESCRIBED:
                remarks.append("The describe command lists every unit.")
        if plane:
            self.view.show_figure(PlaneChart(plane))
            remarks = _key(plane)
        elif tree:
            figure = similarity_figure(tree)
            figure.id = None  # `save figure tree` follows the Similarity panel's choices.
            self.view.show_figure(figure)
        else:
            self.view.show_figure(Activations(study))
        direction = QBoxLayout.Direction
        self._body.setDirection(direction.LeftToRight if plane or tree else direction.TopToBottom)
        self._body.setStretch(1, 2 if study.similarity else 1)
        muted = self.controller.theme.muted
        lines += [f"<span style='color:{muted}'>{escape(r)}</span>" for r in remarks if r]
        self.page.show_html("<br>".join(lines))

    def show_notice(self, text: str) -> None:
        self.view.show_figure(Notice(""))
        self.page.show_notice(text, self.controller.theme)

    def _combo_box(self, name: str) -> ComboBox:
        chooser = with_properties(ComboBox(), accessibleName=name, toolTip=name)
        chooser.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        chooser.setMaximumWidth(16 * self.controller.theme.em)
        chooser.activated.connect(self.follow)
        return chooser


def _offer(chooser: ComboBox, items: Sequence[str], usual: int = 0) -> None:
    """The choice stays for as long as the items do."""
    if list(items) != [chooser.itemText(k) for k in range(chooser.count())]:
        chooser.clear()
        chooser.addItems(items)
        chooser.setCurrentIndex(usual)


def _viewing(run: Run, choices: Choices) -> Steps[View]:
    study = yield from studying_hidden_units(run, describe=not is_beyond_logic(run))
    return View(study, hidden_space(study, *choices[1:]) if choices.view == SPACE else None)


def _key(plane: Plane) -> list[str]:
    output = plane.run.network.labels[plane.output]
    key = [f"Solid points: {output} should be on. Hollow: off."]
    if plane.lines:
        key.append("A unit is on to the ticked side of its line.")
    return key
