"""Sets up an experiment on the main window's model."""

from collections.abc import Sequence

from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QFrame,
    QLineEdit,
    QScrollArea,
    QWidget,
)

from pdpsim.analysis.experiments import parse_levels
from pdpsim.analysis.experiments.experiment import MAX_RUNS
from pdpsim.analysis.experiments.factors import FACTORS, parameters_of
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.experiments.comparison import Comparison, OtherLevels, Subject, share_out
from pdpsim.gui.experiments.stages import StagesForm
from pdpsim.gui.widgets.basics import plain_label, tooltip, with_properties
from pdpsim.gui.widgets.wheel import ComboBox, SpinBox
from pdpsim.model import wiring
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.network import Network
from pdpsim.model.parameters import spelled
from pdpsim.model.patterns import PatternSet
from pdpsim.programs import PROGRAMS
from pdpsim.programs.base.program import Program

USUAL_RUNS = 200
USUAL_GOAL = 0.04
"""For a model with no error goal, none of whose runs would count as solved."""
_MOST_LISTED_PATTERNS = 1000
_NEED_TARGETS = "hidden", "rule", "biases", "targets"


class ExperimentForm(QScrollArea):
    def __init__(self, controller: Controller) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._controller = controller
        self._seen: tuple[Network, PatternSet, Program] | None = None
        self._seen_values: dict[str, str] = {}
        self.model = plain_label(role="muted", wrap=True)
        self.runs = SpinBox(minimum=1, maximum=MAX_RUNS, value=USUAL_RUNS, singleStep=100)
        self.fields = {name: QLineEdit() for name in ("seed", "nepochs", "ecrit")}
        self.comparisons = [Comparison(controller, t) for t in ("Nothing", *["Nothing else"] * 2)]
        self.ticks = {
            "subset": QCheckBox("A subset of"),
            "targets": QCheckBox("Random targets"),
            "add": QCheckBox("Then add"),
            "start": QCheckBox("Start from present weights"),
            "stages": QCheckBox("Train in stages"),
        }
        self.others = OtherLevels()
        self.stages = StagesForm()
        self.subset = with_properties(SpinBox(minimum=1), accessibleName="Size of the subset")
        self.added = with_properties(ComboBox(), accessibleName="Pattern to add")
        self.added.setSizeAdjustPolicy(
            ComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self._lay_out()
        for comparison in self.comparisons:
            comparison.changed.connect(self._update_choices)
        for name, tick in self.ticks.items():
            tick.setToolTip(tooltip(FACTORS[name].meaning))
            tick.toggled.connect(self._update_choices)
        controller.changed.connect(self._follow)
        self._follow()

    def _lay_out(self) -> None:
        page = QWidget()
        form = self._form = QFormLayout(page)
        form.setContentsMargins(0, 0, 4, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

        def heading(text: str) -> None:
            label = plain_label(text, "heading")
            label.setContentsMargins(0, 10 if form.rowCount() else 0, 0, 0)
            form.addRow(label)

        heading("The main window's model")
        form.addRow(self.model)
        form.addRow("Runs of each", self.runs)
        labels = "First seed", "Epoch limit", "Error goal"
        for label, field in zip(labels, self.fields.values(), strict=True):
            form.addRow(label, field)
        self.fields["ecrit"].setToolTip(
            tooltip("A run counts as solved once its tss is below this.")
        )
        heading("Compare")
        for comparison in self.comparisons:
            form.addRow(comparison)
        form.addRow(self.others)
        heading("Each run")
        form.addRow(self.ticks["stages"])
        form.addRow(self.stages)
        form.addRow(self.ticks["subset"], self.subset)
        form.addRow(self.ticks["targets"])
        form.addRow(self.ticks["add"], self.added)
        form.addRow(self.ticks["start"])
        self.setWidget(page)

    def compare(self, name: str) -> None:
        """Compare this and nothing else."""
        for comparison in self.comparisons[:0:-1]:
            comparison.choose("")
        self.comparisons[0].choose(name)
        self.others.show_levels({})

    def fill_in(self, words: Sequence[str], first_seed: int) -> None:
        """Say what `ensemble` did with these arguments, so that Run would do the same."""
        levels = parse_levels(words[1:]) | {"seed": [str(first_seed)]}
        settings = self._controller.snapshot.run.settings
        self.runs.setValue(int(words[0]))
        for name, field in self.fields.items():
            is_set = len(levels.get(name, ())) == 1
            field.setText(levels.pop(name)[0] if is_set else spelled(settings[name]))
        for tick in self.ticks.values():
            tick.setChecked(False)
        self.others.show_levels(share_out(levels, self.comparisons))

    def words(self) -> list[str]:
        """The set-up, as the `ensemble` command takes it after the number of runs."""
        levels = {name: field.text().strip() for name, field in self.fields.items()}
        if not self._form.isRowVisible(self.fields["ecrit"]):
            del levels["ecrit"]
        ticked = {
            "subset": str(self.subset.value()),
            "targets": "random",
            "add": str(self.added.currentIndex()),
            "start": "present",
            "stages": str(self.stages),
        }
        levels |= {name: value for name, value in ticked.items() if self.ticks[name].isChecked()}
        for comparison in filter(lambda c: c.name, self.comparisons):
            levels.pop(comparison.name, None)  # Conditions are named in the order of the rows.
            levels[comparison.name] = ",".join(comparison.values)
        for name in [name for name, text in levels.items() if not text][:1]:
            raise PdpError(f"give at least one value for {name}")
        levels |= {name: ",".join(given) for name, given in parse_levels(self.others.words).items()}
        return [f"{name}={text}" for name, text in levels.items()]

    def _follow(self) -> None:
        """A field takes up the model's value whenever that changes."""
        snapshot = self._controller.snapshot
        run, seen = snapshot.run, (snapshot.network, snapshot.patterns, snapshot.run.program)
        values = {"seed": "1", "nepochs": spelled(run.settings["nepochs"])}
        values["ecrit"] = spelled(run.settings["ecrit"] or USUAL_GOAL)
        for name, text in values.items() - self._seen_values.items():
            self.fields[name].setText(text)
        self._seen_values = values
        if seen == self._seen:
            return
        names = run.patterns.names
        if self._seen is None or names != self._seen[1].names:
            self.subset.setMaximum(max(1, len(names)))
            self.subset.setValue(len(names) // 2)
            self.added.clear()
            self.added.addItems(names[:_MOST_LISTED_PATTERNS])
        self._seen = seen
        self.stages.offer(list(run.patterns.labelled_sets))
        if not run.patterns.labelled_sets:
            self.ticks["stages"].setChecked(False)
        if not run.program.takes_targets:
            self.ticks["targets"].setChecked(False)
        about = (
            f"{run.program.title}\n{wiring.shape(run.network)}, {counted(len(names), 'pattern')}"
        )
        self.model.setText(about if run.network.n_units else "None is open.")
        self._update_choices()

    def _update_choices(self) -> None:
        """Each comparison offers what those above it leave, for the rules that are in play."""
        programs, taken = [self._controller.snapshot.run.program], list[str]()
        has_sets = bool(self._controller.snapshot.patterns.labelled_sets)
        has_targets = programs[0].takes_targets
        for comparison in self.comparisons:
            subjects: dict[str, Subject] = {**FACTORS}
            if not has_sets:
                del subjects["stages"]
            for name in () if has_targets else _NEED_TARGETS:
                del subjects[name]
            for program in programs:
                subjects |= parameters_of(program)
            is_open = all(taken)
            comparison.offer(
                {
                    name: subject
                    for name, subject in subjects.items()
                    if is_open and name not in taken and getattr(subject, "shown", "") != "never"
                }
            )
            self._form.setRowVisible(comparison, is_open)
            taken.append(comparison.name)
            if comparison.name == "rule":
                programs = [PROGRAMS[name] for name in comparison.values] or programs
        has_goal = any("ecrit" in parameters_of(program) for program in programs)
        self._form.setRowVisible(self.fields["ecrit"], has_goal)
        for name, widget in {**self.fields, **self.ticks}.items():
            widget.setEnabled(name not in taken)
        is_staged = self.ticks["stages"].isChecked()
        self._form.setRowVisible(self.ticks["targets"], has_targets)
        self._form.setRowVisible(self.ticks["stages"], has_sets)
        self._form.setRowVisible(self.stages, is_staged and "stages" not in taken)
        if is_staged or "stages" in taken:  # They have lengths of their own.
            self.fields["nepochs"].setEnabled(False)
        for name, field in ("subset", self.subset), ("add", self.added):
            field.setEnabled(name not in taken and self.ticks[name].isChecked())
