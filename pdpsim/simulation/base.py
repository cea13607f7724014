"""The heart of a simulation: its document, its settings, undo, and the log."""

from collections import deque
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from pdpsim.formats.files import append_text
from pdpsim.learning import rule_named
from pdpsim.learning.rule import Rule, Variable
from pdpsim.model.arrays import Array, Floats
from pdpsim.model.errors import DivergedError, PdpError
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
        self._groups = 0
        self._era = 0  # Rises when the run is replaced by one that training must not carry on with.
        self._log: Path | None = None
        self._log_lines: list[str] = []

    @property
    def journal(self) -> deque[str]:
        return self.document.journal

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
        step = self.history.undo(self.document)
        self._restore(step.document)
        return step.label

    def redo(self) -> str:
        if not self.history.future or self._groups:
            raise PdpError("there is nothing to redo")
        step = self.history.redo(self.document)
        self._restore(step.document)
        return step.label

    @contextmanager
    def as_one_step(self, label: str) -> Iterator[None]:
        """Make several changes that are undone together, and that all fail if one does."""
        before, log = self.document, self._log
        self._groups += 1
        try:
            yield
        except PdpError as error:
            if not isinstance(error, DivergedError):  # The user will want to see what diverged.
                if self.document is not before:  # Else training that is under way may go on.
                    self._restore(before)
                self._log = log
                self.remarks.clear()
            raise
        finally:
            self._groups -= 1
            if self.document is not before:
                self._record(label, before)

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
        remark = run.encoded.remark if run.rule is not self.rule else ""
        parts = {"timeline": self.document.timeline.afresh(), "shelved": shelved, **parts}
        self._commit(label, run, **parts)
        self._era += 1
        if remark:
            self.remarks.append(remark)

    def _commit(self, label: str, run: Run | None = None, **parts: Any) -> None:
        """Replace parts of the document. The old one goes to the history and is never changed."""
        before = self.document
        parts = {"on_timeline": False, "unsaved": True, **parts}
        self.document = replace(before, run=run or before.run.copy(), **parts)
        self._record(label, before)

    def _record(self, label: str, before: Document) -> None:
        if self._groups:
            return
        if self.gesture is None or self.gesture != self._last_gesture:
            self.history.record(label, before, self._history_bytes * 3 // 4)
        self._last_gesture = self.gesture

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
