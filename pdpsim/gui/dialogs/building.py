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
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.limits import MAX_UNITS
from pdpsim.model.values import to_integer
from pdpsim.programs import PROGRAMS
from pdpsim.programs.base.program import Program


class NewNetworkDialog(CommandDialog):
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, controller, "New network")
        network, present = controller.snapshot.network, controller.snapshot.program
        self.kind = ComboBox()
        # The rules that learn from targets all take the same networks.
        layered = present if present.takes_targets else PROGRAMS["bp"]
        self.kind.addItem("Layers that learn from targets", layered.name)
        for program in PROGRAMS.values():
            if program.has_weights and not program.takes_targets:
                self.kind.addItem(program.title, program.name)
        self.kind.setCurrentIndex(self.kind.findData(present.name) if present.has_weights else 0)
        self.kind.currentIndexChanged.connect(self._fit_kind)
        self.form.addRow("&Kind", self.kind)
        inputs = network.n_inputs if network.n_outputs else 2
        self.inputs = self.number_box("&Inputs", inputs, 1, MAX_UNITS)
        self.hidden = QLineEdit("2", placeholderText="none")
        self.hidden.textChanged.connect(self.review)
        self.form.addRow("&Hidden layers", self.hidden)
        self._hint = plain_label("The size of each, such as 3, or 1 1 for two.", "muted")
        self.form.addRow("", self._hint)
        self.outputs = self.number_box("O&utputs", network.n_outputs or 1, 1, MAX_UNITS)
        self.units = self.number_box("&Units", 4, 1, MAX_UNITS)
        self.skip = QCheckBox("&Skip links: each layer hears from all earlier layers")
        self.chain = QCheckBox("C&hain: each hidden unit hears from those before it")
        for box in self.skip, self.chain:
            box.toggled.connect(self.review)
            self.form.addRow(box)
        self._fit_kind()
        (self.inputs if _has_outputs(self._program) else self.units).setFocus()

    @property
    def _program(self) -> Program:
        return PROGRAMS[self.kind.currentData()]

    def _fit_kind(self) -> None:
        has_outputs = _has_outputs(self._program)
        for field in self.hidden, self._hint, self.skip, self.chain:
            self.form.setRowVisible(field, self._program.takes_targets)
        for box in self.inputs, self.outputs:
            self.form.setRowVisible(box, has_outputs)
        self.form.setRowVisible(self.units, not has_outputs)
        self.review()
        self.adjustSize()

    def plan(self) -> tuple[CommandLine, str]:
        program = self._program
        line, summary = self._layers() if program.takes_targets else self._plain(program)
        is_same_kind = program is self.controller.snapshot.program
        return line if is_same_kind else commands.new_model(program.name, line), summary

    def _plain(self, program: Program) -> tuple[CommandLine, str]:
        boxes = (self.inputs, self.outputs) if _has_outputs(program) else (self.units,)
        sizes = [box.value() for box in boxes]
        network = program.new_network(sizes, skip=False, chain=False)
        summary = f"A network of {counted(network.n_units, 'unit')}."
        if program.is_wired_by_hand:
            summary += " In the Network panel, drag from one unit to another to join them."
        return commands.build(sizes, skip=False, chain=False), summary

    def _layers(self) -> tuple[CommandLine, str]:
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


def _has_outputs(program: Program) -> bool:
    try:
        return bool(program.new_network([2, 2], skip=False, chain=False).n_outputs)
    except PdpError:  # It takes only one size.
        return False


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
        fitting = [n for n in sizes if generators.generate(kind.name, n).patterns.widths == widths]
        self.count.blockSignals(True)
        self.count.setRange(kind.least, kind.most)
        self.count.setSuffix(f" {kind.counts}")
        self.count.setValue(fitting[0] if fitting else kind.usual)
        self.count.blockSignals(False)
        self.review()

    def plan(self) -> tuple[CommandLine, str]:
        kind, size = generators.KINDS[self.kind.currentText()], self.count.value()
        patterns = generators.generate(kind.name, size).patterns
        fits = patterns.widths == self.controller.snapshot.patterns.widths
        effect = "They fit this network." if fits else "A new network will be built to fit them."
        summary = f"{kind.meaning} {counted(len(patterns), 'pattern')}. {effect}"
        return commands.generate(kind.name, size), summary


def takes_random_patterns(program: Program) -> bool:
    """Whether it learns patterns of +1 and -1 that have no targets."""
    return program.learns and not (program.takes_targets or program.competes)


class RandomPatternsDialog(CommandDialog):
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, controller, "Random patterns")
        self.count = self.number_box("&Patterns", 4, 1, 10_000)
        self.chance = self.number_box("&Chance of +1", 50, 0, 100)
        self.chance.setSuffix("%")

    def plan(self) -> tuple[CommandLine, str]:
        snapshot, count = self.controller.snapshot, self.count.value()
        values = counted(snapshot.network.n_inputs, "value")
        summary = f"{counted(count, 'pattern')} of {values}, each +1 or −1."
        summary += " They replace the present patterns." * bool(len(snapshot.patterns))
        return commands.random_patterns(count, self.chance.value() / 100), summary


class SubsetDialog(CommandDialog):
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, controller, "Train on a random subset")
        self._total = len(controller.snapshot.patterns)
        self.count = self.number_box(
            "&Patterns to train on", max(1, self._total // 2), 1, self._total
        )

    def plan(self) -> tuple[CommandLine, str]:
        rest = counted(self._total - self.count.value(), "pattern")
        curve = ", with a curve of its own" * self.controller.snapshot.program.takes_targets
        summary = f"{rest} will be held out as a test set{curve}."
        return commands.random_subset(self.count.value(), fresh_seed()), summary


def fresh_seed() -> int:
    """For a choice that should differ each time it is asked for. The echoed command repeats it."""
    return random.randrange(1, 10_000)
