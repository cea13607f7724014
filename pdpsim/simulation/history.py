"""Undo and redo."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from pdpsim.model.network import Network
from pdpsim.model.parameters import Settings
from pdpsim.model.patterns import PatternSet
from pdpsim.model.template import Template
from pdpsim.simulation.journal import Journal
from pdpsim.simulation.memory import Sizes, arrays_of, sizes_of
from pdpsim.simulation.run import Run
from pdpsim.simulation.timeline import Timeline

MAX_STEPS = 1000


@dataclass(frozen=True, eq=False)
class Document:
    """All that undo brings back and that a project file keeps."""

    run: Run
    timeline: Timeline = field(default_factory=Timeline)
    template: Template | None = None
    shelved: Mapping[str, Settings] = field(default_factory=dict)
    """The settings of the rules that are not in use, by rule."""
    title: str = ""
    on_timeline: bool = False
    """Whether the run is as training left it, so that a replay of the marks leads to it."""

    file: Path | None = None
    """The project file that it came from or was saved to."""
    unsaved: bool = False
    """Whether it holds work that no file has."""

    identity: object = field(default_factory=object)
    """The same through edits and training; another for each model that is opened or built."""
    journal: Journal = field(default_factory=Journal)

    def sizes(self) -> Sizes:
        timeline = self.timeline
        curves = [
            a for curve in (timeline.curve, *timeline.earlier) for a in (curve.low, curve.high)
        ]
        sizes = arrays_of(self.run) | sizes_of(
            *curves, *(s.pattern_errors for s in timeline.samples)
        )
        for mark in timeline.marks:
            sizes |= mark.sizes
        return sizes


class HasDocument:
    """Short ways to the parts of a document, for a simulation and a snapshot alike."""

    document: Document

    @property
    def run(self) -> Run:
        return self.document.run

    @property
    def network(self) -> Network:
        return self.run.network

    @property
    def patterns(self) -> PatternSet:
        return self.run.patterns


class Step(NamedTuple):
    label: str
    document: Document
    size: int
    """The bytes that only this step keeps alive."""


class History:
    def __init__(self) -> None:
        self.past: list[Step] = []
        self.future: list[Step] = []

    def record(self, label: str, before: Document, budget: int) -> None:
        """Note the state before a change. The newest step is kept whatever its size."""
        self.future.clear()
        sizes = before.sizes()
        if self.past:  # Only now is it known how much the last step shares with what followed.
            last = self.past[-1]
            own = sum(size for key, size in last.document.sizes().items() if key not in sizes)
            self.past[-1] = last._replace(size=own)
        run = before.run
        self.past.append(Step(label, before, sum(sizes_of(*run.core, *run.own).values())))
        total = sum(step.size for step in self.past)
        while len(self.past) > 1 and (total > budget or len(self.past) > MAX_STEPS):
            total -= self.past.pop(0).size

    def note_save(self, old_file: Path | None, file: Path) -> None:
        """Other states of the project now belong to this file, and are not what it holds."""
        for steps in self.past, self.future:
            for k, step in enumerate(steps):
                if step.document.file in {old_file, file} - {None}:
                    document = replace(step.document, unsaved=True, file=file)
                    steps[k] = step._replace(document=document)

    def undo(self, present: Document) -> Step:
        return self._move(self.past, self.future, present)

    def redo(self, present: Document) -> Step:
        return self._move(self.future, self.past, present)

    @staticmethod
    def _move(source: list[Step], sink: list[Step], present: Document) -> Step:
        step = source.pop()
        sink.append(step._replace(document=present))
        return step
