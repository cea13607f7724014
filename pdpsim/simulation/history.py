"""Undo and redo."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pdpsim.simulation.document import Document
from pdpsim.simulation.memory import sizes_of

MAX_STEPS = 1000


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
        self.past.append(Step(label, before, sum(sizes_of(*run.changing_arrays).values())))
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
