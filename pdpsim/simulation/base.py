"""The heart of a simulation: its document, its settings, undo, and the log."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pdpsim.formats.files import append_text
from pdpsim.learning import rule_named
from pdpsim.learning.rule import Rule, Variable
from pdpsim.model.arrays import Array, Floats
from pdpsim.model.errors import DivergedError, PdpError, counted
from pdpsim.model.negatives import WORDS
from pdpsim.model.network import NO_NETWORK, Network
from pdpsim.model.parameters import COMMON, Parameter, Value
from pdpsim.model.patterns import PatternSet
from pdpsim.model.values import Key, look_up, to_integer, to_number
from pdpsim.model.wiring import no_connection
from pdpsim.simulation import changes, screen
from pdpsim.simulation.history import Document, HasDocument, History
from pdpsim.simulation.run import Run
from pdpsim.simulation.timeline import Timeline
from pdpsim.simulation.variables import variables_of


def empty_document(rule: Rule) -> Document:
    return Document(Run.start(rule, NO_NETWORK, PatternSet.empty(0, 0), rule.defaults()))


class Undoable(str):
    """A remark about something that was discarded. The window shows Undo beside it."""


class Base(HasDocument):
    def __init__(self, rule: str = "bp") -> None:
        self.document = empty_document(rule_named(rule))
        self.history = History()
        self.remarks: deque[str] = deque(maxlen=20)
        """Things that the user should know, such as how a file was read. A shell prints them."""
        self.gesture: Hashable = None
        """Changes made while this stays the same, and is not None, are one undo step."""
        self.screen_is_clear = False
        self._last_gesture: Hashable = None
        self.on_displaced: Callable[[Document], object] = lambda document: None
        """Called with unsaved work when another model takes its place."""
        self._groups = 0
        self._grouped: list[str] = []  # The labels of the changes within the open groups.
        self._era = 0  # Rises when the run is replaced by one that training must not carry on with.
        self._log: Path | None = None
        self._log_lines: list[str] = []

    @property
    def journal(self) -> list[str]:
        """The commands that made this model."""
        return list(self.document.journal)

    def note_command(self, text: str) -> None:
        self.document = replace(self.document, journal=self.document.journal.plus(text))

    @property
    def rule(self) -> Rule:
        return self.run.rule

    @property
    def epoch(self) -> int:
        return self.run.epoch

    @property
    def tss(self) -> float:
        return float(self.run.core.stats["tss"][0])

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
        variable = self._variable(name)
        if variable.shape == "scalar":
            return variable.view(self.run).item()
        values: Array = variable.view(self.need_network()).copy()
        units = range(self.network.n_units)
        return self.network.matrix(values, units, units) if variable.shape == "slots" else values

    def _variable(self, name: str) -> Variable:
        return look_up(name, variables_of(self.rule), "a variable")

    def parameter(self, name: str) -> Parameter:
        return look_up(name, self.rule.parameters, f"a parameter of {self.rule.name}")

    def set(self, **values: Value) -> None:
        """Set parameters: `set(lrate=0.2, lgrain="epoch")`."""
        run = self.run
        for name, value in values.items():
            run = changes.with_parameter(run, self.parameter(name), value)
        self._commit(f"set {', '.join(values)}", run)

    def set_state(self, name: str, index: tuple[int, ...], value: float) -> None:
        """Change a variable such as an activation, until the next pattern overwrites it."""
        run = self.need_network().copy()
        variable = self._variable(name)
        name = variable.name
        if not variable.settable:
            raise PdpError(f"{name} follows from other things, and cannot be set")
        if name == "epochno" and run.mid_epoch:
            run.restart_search()
        values = variable.view(run)
        if len(index) < {"scalar": 0, "slots": 2}.get(variable.shape, 1):
            raise PdpError(f"say which unit's {name} to set")
        if variable.shape == "slots":
            index = (self.place(*index),)
        values[index or 0] = (to_integer if values.dtype.kind == "i" else to_number)(value)
        self._commit(f"set {name}", run)

    def set_current_pattern(self, pattern: Key) -> None:
        """Change patno and cpname, without presenting the pattern."""
        run = self.run.copy()
        run.core.stats["patno"] = self.patterns.row(pattern)
        self._commit("set patno", run)

    def use_rule(self, name: str) -> None:
        """Switch the learning rule. The run starts again, since the rules start differently."""
        rule, old = rule_named(name), self.run
        if rule is not old.rule:
            run = self._started(rule, old.network, old.patterns)
            run.keep_held(old)
            self._begin_again(f"switch to {rule.title}", run, timeline=Timeline())

    def undo(self) -> str:
        """Take back the last change, and say what it was."""
        if not self.history.past or self._groups:
            raise PdpError("there is nothing to undo")
        step = self.history.undo(before := self.document)
        self._restore(step.document)
        self._report_displaced(before)
        return step.label

    def redo(self) -> str:
        if not self.history.future or self._groups:
            raise PdpError("there is nothing to redo")
        step = self.history.redo(before := self.document)
        self._restore(step.document)
        self._report_displaced(before)
        return step.label

    @contextmanager
    def as_one_step(self, label: str = "") -> Iterator[None]:
        """Make several changes that are undone together, and that all fail if one does.

        With no label, the step is named after its first change.
        """
        before, log, first = self.document, self._log, len(self._grouped)
        self._groups += 1
        try:
            yield
        except PdpError as error:
            if not isinstance(error, DivergedError):  # The user will want to see what diverged.
                if len(self._grouped) > first:
                    self.document, self._last_gesture = before, None
                del self._grouped[first:]
                self._log = log
                self.remarks.clear()
            raise
        finally:
            self._groups -= 1
            changes, self._grouped = self._grouped[first:], self._grouped[:first]
            if changes:
                self._record(label or changes[0], before)

    def log(self, path: str | Path | None) -> None:
        """Append a line to this file at each update of the screen; None closes the log."""
        if path is not None:
            append_text(Path(path), "")
        self._flush_log()
        self._log = None if path is None else Path(path).absolute()

    def update_screen(self) -> None:
        self._note_update()
        self._flush_log()

    def need_network(self) -> Run:
        if not self.network.n_units:
            raise PdpError("there is no network yet: open or build one first")
        return self.run

    def need_patterns(self) -> Run:
        if not len(self.need_network().patterns.training_rows):
            if len(self.patterns):
                raise PdpError("every pattern is held out, so there are none to train on")
            raise PdpError("there are no patterns yet: open a pattern file or add some first")
        return self.run

    def place(self, receiver: Key, sender: Key | None = None) -> int:
        """Where a weight (with no sender, a bias) is in `run.weights`."""
        network = self.need_network().network
        to, source = network.unit(receiver), None if sender is None else network.unit(sender)
        if (place := network.place(to, source)) is None:
            raise no_connection(network, to, source or 0)
        return place

    def _started(self, rule: Rule, network: Network, patterns: PatternSet) -> Run:
        """A new run, with the common settings as they stand and the rule's own as it left them."""
        settings = self.run.settings
        if rule is not self.rule:
            common = {parameter.name: settings[parameter.name] for parameter in COMMON}
            settings = {**rule.defaults(), **self.document.shelved.get(rule.name, {}), **common}
        return Run.start(rule, network, patterns, settings)

    def _begin_again(self, label: str, run: Run, **parts: Any) -> None:
        """Commit a run that is back at epoch 0."""
        shelved = {**self.document.shelved, self.rule.name: self.run.settings}
        old, timeline = self.run, self.document.timeline
        self._commit(label, run, **{"timeline": timeline.afresh(), "shelved": shelved, **parts})
        self._era += 1
        if run.rule.knows_codes and not old.rule.knows_codes:
            self._tell_negatives()
        if discarded := _work_in(old, run):
            self.remarks.append(Undoable(f"Started again. Undo brings back {discarded}."))

    def _tell_negatives(self) -> None:
        """Say how the rule reads the patterns' negative numbers, and how to choose otherwise."""
        readings, others = [], []
        for side in self.patterns.signed_sides if self.rule.knows_codes else []:
            meaning = getattr(self.patterns.negatives, side)
            readings.append(f"negative {side} as {WORDS[side][meaning]}")
            others.append(f"negatives {side} {'values' if meaning != 'values' else 'codes'}")
        if readings:
            self.remarks.append(
                f"{self.rule.title} reads {', and '.join(readings)}. To change that, right-click "
                f"the patterns, or type: {', or: '.join(others)}"
            )

    def _commit(self, label: str, run: Run | None = None, **parts: Any) -> None:
        """Replace parts of the document. The old one goes to the history and is never changed."""
        before, run = self.document, run or self.run.copy()
        is_new_sequence = run.has_memory and (not before.run.has_memory or "identity" in parts)
        if is_new_sequence and run.settings["shuffle"]:
            run.settings = {**run.settings, "shuffle": False}
            self.remarks.append(
                "Shuffling is now off, as this network depends on the patterns' order."
            )
        parts = {"on_timeline": False, "unsaved": True, **parts}
        self.document = replace(before, run=run, **parts)
        self._record(label, before)

    def _record(self, label: str, before: Document) -> None:
        if self._groups:
            self._grouped.append(label)
            return
        self._report_displaced(before)
        if self.gesture is None or self.gesture != self._last_gesture:
            self.history.record(label, before, self._history_bytes * 3 // 4)
        self._last_gesture = self.gesture

    def _report_displaced(self, before: Document) -> None:
        is_work = before.unsaved and before.run.network.n_units
        if is_work and before.identity is not self.document.identity:
            self.on_displaced(before)

    def _restore(self, document: Document) -> None:
        self.document, self._last_gesture = document, None
        self._era += 1

    @property
    def _history_bytes(self) -> int:
        return int(self.run.settings["history"]) * 1_000_000

    @property
    def _is_logging(self) -> bool:
        template = self.document.template
        return bool(self._log and template and screen.logged_items(template, self.run))

    def _note_update(self) -> None:
        self.screen_is_clear = False
        if self._log and self.document.template:
            self._log_lines.append(screen.log_line(self.document.template, self.run))
            if len(self._log_lines) >= 256:
                self._flush_log()

    def _flush_log(self) -> None:
        text, self._log_lines = "".join(self._log_lines), []
        if self._log and text:
            append_text(self._log, text)


def _work_in(old: Run, new: Run) -> str:
    """What is lost when one run gives way to another, in a few words."""
    if old.presented:
        return f"the {counted(old.epoch, 'epoch')} of training" if old.epoch else "the training"
    if old.network.n_units and not np.array_equal(old.weights, old.restarted().weights):
        return "" if np.array_equal(old.weights, new.weights) else "the weights that were set"
    return ""
