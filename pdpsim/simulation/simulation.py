"""The one object that commands, the window and Python programs talk to."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, Literal, ParamSpec

import numpy as np
from numpy.typing import ArrayLike

from pdpsim.formats import files
from pdpsim.formats.sheet import read_sheet
from pdpsim.formats.table import write_table
from pdpsim.model.arrays import Array, Floats
from pdpsim.model.errors import DivergedError, PdpError
from pdpsim.model.steps import Steps, finish
from pdpsim.model.values import Key
from pdpsim.programs import program_named
from pdpsim.programs.base.run import Results, Run
from pdpsim.simulation import project, saving, screen
from pdpsim.simulation.document import Document, HasDocument
from pdpsim.simulation.editor import Editor
from pdpsim.simulation.edits import (
    damage,
    drawing,
    environment,
    groups,
    importing,
    loading,
    memory,
    reading,
    settings,
    shapes,
    starting,
    table,
    template,
)
from pdpsim.simulation.edits import network as network_edits
from pdpsim.simulation.edits import patterns as pattern_edits
from pdpsim.simulation.edits import text as text_edits
from pdpsim.simulation.edits import weights as weight_edits
from pdpsim.simulation.edits.random_patterns import random_patterns
from pdpsim.simulation.predicting import Predictions, predicting
from pdpsim.simulation.runner import Outcome, Runner
from pdpsim.simulation.scoring import Scores, scoring
from pdpsim.simulation.screen_log import ScreenLog
from pdpsim.simulation.tester import Tester

P = ParamSpec("P")


def _edit(
    edit: Callable[Concatenate[Document, P], Document], *, updates_screen: bool = False
) -> Callable[Concatenate["Simulation", P], None]:
    """A method that makes this edit, as one undo step."""

    @wraps(edit)
    def method(self: "Simulation", /, *arguments: P.args, **named: P.kwargs) -> None:
        self.editor.commit(edit(self.document, *arguments, **named))
        if updates_screen:
            self.update_screen()

    return method


def _save(
    save: Callable[[Document, str | Path], list[str]],
) -> Callable[["Simulation", str | Path], None]:
    @wraps(save)
    def method(self: "Simulation", file: str | Path) -> None:
        self.remarks.extend(save(self.document, file))

    return method


class Simulation(HasDocument):
    """A network, its patterns and a learning rule.

    A click, a typed command and a Python call all come to these methods. One that fails raises
    `PdpError` and changes nothing; one that changes something can be undone.
    """

    def __init__(self, rule: str = "bp") -> None:
        self.editor = Editor(Document.empty(program_named(rule)))
        self.screen_log = ScreenLog()
        self.runner = Runner(self.editor, self.screen_log)
        self.tester = Tester(self.editor, self.screen_log)
        self._stamps: dict[Path, object] = {}  # Of project files, as last read or written here.

    # Reading.

    @property
    def document(self) -> Document:
        return self.editor.document

    @property
    def remarks(self) -> deque[str]:
        return self.editor.remarks

    @property
    def journal(self) -> list[str]:
        """The commands that made this model."""
        return list(self.document.journal)

    @property
    def epoch(self) -> int:
        return self.run.epoch

    @property
    def tss(self) -> float:
        return float(self.run.arrays.stats["tss"][0])

    @property
    def weights(self) -> Floats:
        """A copy of the weights as [receiver, sender], with 0 where there is no connection."""
        units = range(self.network.n_units)
        return self.network.matrix(self.run.weights, units, units)

    @property
    def biases(self) -> Floats:
        return self.run.weights[self.network.n_slots :].copy()

    @property
    def curve(self) -> Floats:
        """The tss of each epoch. For a very long run, the lowest in each stretch of epochs."""
        return self.document.timeline.curve.until(self.run.epochs_done).low.copy()

    def __getitem__(self, name: str) -> Any:
        """The value of a parameter or a variable, such as "lrate" or "activation"."""
        variable = self.document.variable(name)
        if variable.shape == "scalar":
            return variable.view(self.run).item()
        values: Array = variable.view(self.need_network()).copy()
        units = range(self.network.n_units)
        return self.network.matrix(values, units, units) if variable.shape == "slots" else values

    @property
    def output_biases(self) -> Literal["clamped", "free", "mixed"]:
        return self.network.output_bias_state

    @property
    def representations(self) -> Array:
        """A copy of CHIR's table: +1 or -1 for each pattern and each hidden unit."""
        return np.array(table.table_of(self.need_patterns()).entries)

    def need_network(self) -> Run:
        return self.document.need_network()

    def need_patterns(self) -> Run:
        return self.document.need_patterns()

    # Edits.

    set = _edit(settings.set_parameters)
    set_state = _edit(settings.set_state)
    set_current_pattern = _edit(settings.set_current_pattern)
    set_input = _edit(settings.set_input)
    set_inputs = _edit(settings.set_inputs, updates_screen=True)
    declare_size = _edit(settings.declare_size)

    use_rule = _edit(starting.use_program)
    reset = _edit(starting.reset, updates_screen=True)
    new_start = _edit(starting.new_start, updates_screen=True)

    set_weight = _edit(weight_edits.set_weight)
    set_bias = _edit(weight_edits.set_bias)
    set_weights = _edit(groups.set_weights)
    set_sigma = _edit(weight_edits.set_sigma)
    set_rate = _edit(weight_edits.set_rate)
    freeze = _edit(groups.freeze)
    clamp_output_biases = _edit(weight_edits.clamp_output_biases)

    new_network = _edit(network_edits.new_network)
    build_memory = _edit(memory.build_memory)
    add_unit = _edit(drawing.add_unit)
    remove_unit = _edit(drawing.remove_unit)
    move_unit = _edit(drawing.move_unit)
    add_hidden_unit = _edit(network_edits.add_hidden_unit)
    remove_hidden_unit = _edit(network_edits.remove_hidden_unit)
    connect = _edit(groups.connect)
    disconnect = _edit(groups.disconnect)
    name_units = _edit(network_edits.name_units)
    set_activation = _edit(network_edits.set_activation)

    set_shape = _edit(shapes.set_shape)
    add_group = _edit(groups.add_group)
    add_context = _edit(groups.add_context)
    remove_group = _edit(groups.remove_group)
    resize_group = _edit(groups.resize_group)
    rename_group = _edit(groups.rename_group)
    order_classes = _edit(groups.order_classes)
    randomize = _edit(groups.randomize)

    lesion_units = _edit(damage.lesion_units)
    lesion_connections = _edit(damage.lesion_connections)
    lesion_noise = _edit(damage.lesion_noise)
    heal = _edit(damage.heal)

    set_label = _edit(environment.set_label)
    set_frequency = _edit(environment.set_frequency)
    set_starts = _edit(environment.set_starts)
    set_stage = _edit(environment.set_stage)

    set_patterns = _edit(pattern_edits.set_patterns)
    use_patterns = _edit(pattern_edits.use_patterns)
    add_pattern = _edit(pattern_edits.add_pattern)
    edit_patterns = _edit(pattern_edits.edit_patterns)
    remove_patterns = _edit(pattern_edits.remove_patterns)
    generate = _edit(pattern_edits.generate)
    hold_out = _edit(pattern_edits.hold_out)
    hold_test_set = _edit(pattern_edits.hold_test_set)
    choose_subset = _edit(pattern_edits.choose_subset)
    randomize_targets = _edit(pattern_edits.randomize_targets)
    read_negatives = _edit(pattern_edits.read_negatives)
    set_pattern_count = _edit(pattern_edits.set_pattern_count)

    set_representation = _edit(table.set_representation)
    supply_representations = _edit(table.supply_representations)
    load_representations = _edit(table.load_representations)

    load_network = _edit(loading.load_network)
    open_network = _edit(loading.open_network)
    load_weights = _edit(loading.load_weights, updates_screen=True)
    load_patterns = _edit(loading.load_patterns, updates_screen=True)
    random_patterns = _edit(random_patterns, updates_screen=True)
    use_text = _edit(text_edits.use_text)
    use_sheet = _edit(importing.use_sheet, updates_screen=True)
    add_test_sheet = _edit(importing.add_test_sheet)
    load_words = _edit(reading.load_words)
    set_trial = _edit(reading.set_trial, updates_screen=True)
    rub_stroke = _edit(reading.rub_stroke)
    force_choice = _edit(reading.force_choice, updates_screen=True)
    list_units = _edit(reading.list_units)

    load_template = _edit(template.load_template)
    set_item_option = _edit(template.set_item_option)

    def undo(self) -> str:
        """Take back the last change, and say what it was."""
        return self.editor.undo()

    def redo(self) -> str:
        return self.editor.redo()

    @contextmanager
    def as_one_step(self, label: str = "") -> Iterator[None]:
        """Make several changes that are undone together, and that all fail if one does.

        With no label, the step is named after its first change.
        """
        log = self.screen_log.file
        try:
            with self.editor.as_one_step(label):
                yield
        except PdpError as error:
            if not isinstance(error, DivergedError):
                self.screen_log.file = log
            raise

    def note_command(self, text: str) -> None:
        self.editor.update(journal=self.document.journal.plus(text))

    # Running. The runner and the tester have each of these as a long job.

    def train(self, epochs: int | None = None, *, shuffle: bool | None = None) -> Outcome:
        """Train for `epochs` (by default `nepochs`), or until the run is solved."""
        return finish(self.runner.training(epochs, shuffle=shuffle))

    def cycle(self, cycles: int | None = None) -> Outcome:
        """Let a network settle for this many more cycles (by default `ncycles`)."""
        if self.program.learns:
            raise PdpError(f"{self.program.title} does not settle: train it, or test a pattern")
        return self.train(cycles)

    def step(self, size: str | None = None) -> Outcome:
        """Train for one pattern, epoch or (in CHIR) stage."""
        return finish(self.runner.stepping(size))

    def test_all(self) -> float:
        """Present every training pattern without learning. Gives the tss."""
        return finish(self.tester.testing_all())

    def test(self, pattern: Key) -> Floats:
        """Present one pattern without learning. Gives the outputs."""
        return finish(self.presenting(pattern))

    def view(self, pattern: Key) -> Floats:
        """Like `test`, but a network with memory takes the pattern after those before it."""
        return finish(self.presenting(pattern, in_turn=True))

    def probe(self, inputs: ArrayLike, targets: ArrayLike | None = None) -> Floats:
        """Present any inputs, in their columns' own units, without learning. Gives the outputs."""
        return finish(self.tester.probing(inputs, targets))

    def predict(self, file: str | Path, new_file: str | Path | None = None) -> Predictions:
        """Answer a table's rows, and with `new_file` save the answers. Nothing changes."""
        found = finish(predicting(self.need_network(), read_sheet(files.existing(file))))
        if new_file is not None:
            write_table(new_file, found.header, found.rows)
        return found

    def evaluate(self) -> Results:
        """Every pattern's activations, outputs and error. Nothing changes."""
        return self.need_network().evaluate()

    def score(self) -> Scores:
        """For each set of patterns, how many are `right` out of `patterns`, and the `tss`."""
        return finish(scoring(self.need_network()))

    def rewind(self, epoch: int) -> None:
        """Go back, or forward again, to the end of an epoch of this run."""
        finish(self.runner.rewinding(epoch))

    def presenting(self, pattern: Key, *, in_turn: bool = False) -> Steps[Floats]:
        """`test` or `view` as a long job. A network that settles gives all its activations."""
        if self.program.learns:
            return (yield from (self.tester.viewing if in_turn else self.tester.testing)(pattern))
        yield from self.runner.settling_on(pattern)
        return self.run.arrays.activation.copy()

    # Files.

    save_network = _save(saving.save_network)
    save_weights = _save(saving.save_weights)
    save_patterns = _save(saving.save_patterns)

    def close(self, rule: str | None = None, title: str = "") -> None:
        """Put everything away, and start with nothing but a rule's defaults."""
        self.open_document(starting.close(self.document, rule, title), "close")

    def open_document(self, document: Document, label: str, *, own_notebook: bool = False) -> None:
        """Put another model in this one's place."""
        self.log(None)
        opened = replace(document, last_edit=label, identity=object(), branch=object())
        self.editor.commit(opened, own_notebook=own_notebook)

    def load_project(self, file: str | Path, *, with_notebook: bool = True) -> None:
        path = files.existing(file).resolve()
        stamp, document = files.stamp_of(path), project.load_project(path)
        if with_notebook and (summary := document.notebook.summary):
            document = document.saying(f"Opened {path.name}, with {summary}.")
        self.open_document(replace(document, file=path), "open project", own_notebook=with_notebook)
        self._stamps[path] = stamp

    def recover_project(self, file: str | Path) -> None:
        """Open a recovery copy as work that no file has."""
        self.load_project(file)
        self.remarks.clear()
        self.editor.update(file=None, unsaved=True)
        self.editor.write(lambda notebook: replace(notebook, unsaved=bool(notebook.summary)))

    def is_changed_elsewhere(self, path: Path) -> bool:
        """Whether this is the project's own file, and someone else has since saved to it."""
        return path == self.document.file and files.stamp_of(path) not in (None, self._stamps[path])

    def save_project(self, file: str | Path, *, overwrite: bool = False) -> None:
        """Save everything, so that the run can go on later exactly as it would now.

        What another window or program has since saved in this project stays, unless `overwrite`.
        """
        if not self.document.notebook.summary:  # A notebook is worth saving on its own.
            self.need_network()
        path = files.real_path(file)
        if self.is_changed_elsewhere(path) and not overwrite:
            raise PdpError(
                "not saved, because other work has been saved in this file since you opened it. "
                "Save yours under another name",
                path,
            )
        project.save_project(path, self.document)
        self._stamps[path] = files.stamp_of(path)
        self.editor.history.note_save(self.document.file, path)
        self.editor.update(unsaved=False, file=path)
        self.editor.write(lambda notebook: replace(notebook, unsaved=False))

    def mark_unchanged(self) -> None:
        """Declare that there is nothing here that the files just opened do not hold."""
        self.editor.update(unsaved=False)

    # The 1988 screen.

    def log(self, path: str | Path | None) -> None:
        """Append a line to this file at each update of the screen; None closes the log."""
        self.screen_log.open(path)

    def update_screen(self) -> None:
        self.screen_log.update(self.document)

    def screen_text(self) -> str:
        shown = None if self.screen_log.is_cleared else self.document.template
        return screen.screen_text(shown, self.run)

    def save_screen(self, file: str | Path) -> None:
        """Append the template's screen to a file."""
        files.append_text(Path(file), self.screen_text())
