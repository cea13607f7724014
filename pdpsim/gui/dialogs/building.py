"""Dialogs that build a network and generate patterns. Each ends in a command."""

import random
import re

from PySide6.QtWidgets import (
    QCheckBox,
    QLineEdit,
    QWidget,
)

from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.commands import CommandLine
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.dialogs.command_dialog import CommandDialog
from pdpsim.gui.widgets.basics import plain_label
from pdpsim.gui.widgets.wheel import ComboBox
from pdpsim.model import generators, wiring
from pdpsim.model.errors import counted
from pdpsim.model.limits import MAX_UNITS
from pdpsim.model.values import to_integer


class NewNetworkDialog(CommandDialog):
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, controller, "New network")
        network = controller.snapshot.network
        self.inputs = self.number_box("&Inputs", network.n_inputs or 2, 1, MAX_UNITS)
        self.hidden = QLineEdit("2", placeholderText="none")
        self.hidden.textChanged.connect(self.review)
        self.form.addRow("&Hidden layers", self.hidden)
        self.form.addRow("", plain_label("The size of each, such as 3, or 1 1 for two.", "muted"))
        self.outputs = self.number_box("O&utputs", network.n_outputs or 1, 1, MAX_UNITS)
        self.skip = QCheckBox("&Skip links: each layer hears from all earlier layers")
        self.chain = QCheckBox("C&hain: each hidden unit hears from those before it")
        for box in self.skip, self.chain:
            box.toggled.connect(self.review)
            self.form.addRow(box)

    def plan(self) -> tuple[CommandLine, str]:
        words = re.findall(r"[^\s,x×]+", self.hidden.text())
        hidden = [to_integer(word, "a layer's size") for word in words]
        sizes = [self.inputs.value(), *filter(None, hidden), self.outputs.value()]
        skip, chain = self.skip.isChecked(), self.chain.isChecked()
        network = wiring.layered(sizes, skip=skip, chain=chain)
        summary = (
            f"A {'×'.join(map(str, sizes))} network with {counted(network.n_slots, 'weight')}."
        )
        if len(patterns := self.controller.snapshot.patterns):
            fits = patterns.widths == (sizes[0], sizes[-1])
            summary += " The patterns stay." if fits else " The present patterns will not fit it."
        return commands.build(sizes, skip=skip, chain=chain), summary


class GenerateDialog(CommandDialog):
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, controller, "Generate patterns")
        self.kind = ComboBox(maxVisibleItems=len(generators.KINDS))
        self.kind.addItems(list(generators.KINDS))
        self.form.addRow("&Kind", self.kind)
        self.count = self.number_box("Size", 2, 1, 2)
        self.kind.currentIndexChanged.connect(self._fit_size)
        self._fit_size()

    def _fit_size(self) -> None:
        """Offer the size that fits the present network, if there is one."""
        kind = generators.KINDS[self.kind.currentText()]
        widths = self.controller.snapshot.patterns.widths
        sizes = [n for n in (widths[0], widths[0] // 2) if kind.least <= n <= min(kind.most, 12)]
        fitting = [n for n in sizes if kind.make(n).patterns.widths == widths]
        self.count.blockSignals(True)
        self.count.setRange(kind.least, kind.most)
        self.count.setSuffix(f" {kind.counts}")
        self.count.setValue(fitting[0] if fitting else kind.usual)
        self.count.blockSignals(False)
        self.review()

    def plan(self) -> tuple[CommandLine, str]:
        kind, size = generators.KINDS[self.kind.currentText()], self.count.value()
        patterns = kind.make(size).patterns
        fits = patterns.widths == self.controller.snapshot.patterns.widths
        effect = "They fit this network." if fits else "A new network will be built to fit them."
        summary = f"{kind.meaning} {counted(len(patterns), 'pattern')}. {effect}"
        return commands.generate(kind.name, size), summary


class SubsetDialog(CommandDialog):
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, controller, "Train on a random subset")
        self._total = len(controller.snapshot.patterns)
        self.count = self.number_box(
            "&Patterns to train on", max(1, self._total // 2), 1, self._total
        )

    def plan(self) -> tuple[CommandLine, str]:
        rest = counted(self._total - self.count.value(), "pattern")
        summary = f"{rest} will be held out as a test set, with a curve of its own."
        return commands.random_subset(self.count.value(), fresh_seed()), summary


def fresh_seed() -> int:
    """For a choice that should differ each time it is asked for. The echoed command repeats it."""
    return random.randrange(1, 10_000)
