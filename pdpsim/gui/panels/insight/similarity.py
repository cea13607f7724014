"""Which patterns a group treats alike: as a tree, a map or a matrix."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox

from pdpsim.analysis.hidden.items import chosen_view, epoch_words, is_worth_comparing
from pdpsim.analysis.hidden.similarity import Similarity, comparing
from pdpsim.analysis.labels import labels_of
from pdpsim.figures.similarity import similarity_figure
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.panels.insight.background import basis_of_results
from pdpsim.gui.panels.insight.chosen import ChosenPanel, fill, offer
from pdpsim.model.steps import Steps
from pdpsim.model.values import to_integer
from pdpsim.simulation.snapshot import Snapshot

KINDS = {"tree": "Tree", "map": "Map", "distances": "Distances"}


class SimilarityPanel(ChosenPanel[Similarity]):
    id = "similarity"
    title = "Similarity"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.kind = self.add_chooser("Figure", lambda show: self._choose(show=show))
        self.group = self.add_chooser("Group", lambda group: self._choose(group=group))
        self.by = self.add_chooser("Average by", lambda by: self._choose(by=by))
        self.colour = self.add_chooser("Colour by", lambda colour: self._choose(colour=colour))
        self.epochs = self.add_field(
            "Epochs", "Epochs to show side by side, such as 100 400 3000.", self._choose_epochs
        )
        self.trails = QCheckBox("Trails")
        self.trails.setToolTip("Draw the path that each item has taken in training")
        self.trails.clicked.connect(lambda on: self._choose(trails=on))
        self.row.addWidget(self.trails)

    def applies_to(self, snapshot: Snapshot) -> bool:
        is_possible = snapshot.program.learns and len(snapshot.patterns) > 1
        is_chosen = snapshot.document.views.similarity is not None
        return is_possible and (is_chosen or is_worth_comparing(snapshot.run))

    def basis(self, snapshot: Snapshot) -> object:
        document = snapshot.document
        return basis_of_results(snapshot), snapshot.run.epoch, document.branch, document.views

    def question(self, snapshot: Snapshot) -> Steps[Similarity]:
        return comparing(snapshot.document, before=self.answer)

    def show_answer(self, answer: Similarity) -> None:
        self.view.show_figure(similarity_figure(answer))

    def refresh(self, snapshot: Snapshot) -> None:
        view, network = chosen_view(snapshot.document), snapshot.network
        titles = labels_of(network, snapshot.patterns)
        offer(self.kind, KINDS, view.show)
        offer(self.group, {name: name for name in network.parts}, view.group)
        offer(self.by, {"": "by pattern"} | {t: f"by {t}" for t in titles}, view.by)
        offer(self.colour, {"": "no colours"} | {t: f"colour: {t}" for t in titles}, view.colour)
        for chooser in self.by, self.colour:
            chooser.setVisible(bool(titles))
        fill(self.epochs, " ".join(map(str, view.epochs)))
        self.trails.setVisible(view.show == "map")
        self.trails.setChecked(view.trails)
        super().refresh(snapshot)

    def _choose_epochs(self, text: str) -> None:
        self._choose(epochs=tuple(to_integer(word, "an epoch") for word in epoch_words(text)))

    def _choose(self, **changes: Any) -> None:
        view = replace(chosen_view(self.controller.snapshot.document), **changes)
        self.controller.send(commands.similarity(view, keeps_colour="by" not in changes))
