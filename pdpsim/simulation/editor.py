"""Holds the present document. Nothing else replaces it."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from pdpsim.model.errors import DivergedError, PdpError
from pdpsim.model.notebook import Notebook
from pdpsim.simulation.document import Document
from pdpsim.simulation.history import History, Step


class Editor:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.history = History()
        self.remarks: deque[str] = deque(maxlen=20)
        """Things that the user should know, such as how a file was read. A shell prints them."""
        self.gesture: Hashable = None
        """Changes made while this stays the same, and is not None, are one undo step."""
        self.on_displaced: Callable[[Document], object] = lambda document: None
        """Called with unsaved work when another model takes its place."""
        self._last_gesture: Hashable = None
        self._open_steps = 0
        self._labels: list[str] = []  # Of the edits made within the open steps.

    @property
    def document(self) -> Document:
        return self._document

    def commit(self, document: Document, *, own_notebook: bool = False) -> None:
        """Take what an edit gave. The old document goes to the history, and is never changed.

        The present notebook goes on with it, unless it is a project that brings its own.
        """
        if (before := self._document) is not document:
            self.remarks.extend(document.remarks)
            if not own_notebook:
                place = document.lesson_place if document.identity is before.identity else None
                document = replace(document, notebook=before.notebook, lesson_place=place)
            self._document = replace(document, remarks=())
            self._record(document.last_edit, before)

    def update(self, **parts: Any) -> None:
        """Replace parts with no undo step: for the progress of training, a test or a save."""
        self._document = replace(self._document, **parts)

    def write(self, change: Callable[[Notebook], Notebook]) -> None:
        """Change the notebook. Undo does not take that back."""
        self.update(notebook=change(self._document.notebook))

    def undo(self) -> str:
        """Take back the last change, and say what it was."""
        if not self.history.past or self._open_steps:
            raise PdpError("there is nothing to undo")
        return self._restore(self.history.undo(self._document))

    def redo(self) -> str:
        if not self.history.future or self._open_steps:
            raise PdpError("there is nothing to redo")
        return self._restore(self.history.redo(self._document))

    @contextmanager
    def as_one_step(self, label: str = "") -> Iterator[None]:
        before, first = self._document, len(self._labels)
        self._open_steps += 1
        try:
            yield
        except PdpError as error:
            if not isinstance(error, DivergedError):  # The user will want to see what diverged.
                if len(self._labels) > first:
                    self._document, self._last_gesture = self._with_notebook(before), None
                del self._labels[first:]
                self.remarks.clear()
            raise
        finally:
            self._open_steps -= 1
            labels, self._labels = self._labels[first:], self._labels[:first]
            if labels:
                self._record(label or labels[0], before)

    @property
    def is_in_a_step(self) -> bool:
        """Whether a step of several edits has begun and not ended."""
        return self._open_steps > 0

    @property
    def history_bytes(self) -> int:
        """For undo and the timeline together."""
        return int(self._document.run.settings["history"]) * 1_000_000

    def _record(self, label: str, before: Document) -> None:
        if self._open_steps:
            self._labels.append(label)
            return
        self._report_displaced(before)
        if self.gesture is None or self.gesture != self._last_gesture:
            self.history.record(label, before, self.history_bytes * 3 // 4)
        self._last_gesture = self.gesture

    def _restore(self, step: Step) -> str:
        before, self._last_gesture = self._document, None
        self._document = replace(self._with_notebook(step.document), branch=object())
        self._report_displaced(before)
        return step.label

    def _with_notebook(self, earlier: Document) -> Document:
        """With all that has been written since, unless it belongs to another project."""
        notebook = self._document.notebook
        is_same = earlier.notebook.identity is notebook.identity
        is_behind = is_same and earlier.notebook is not notebook
        return replace(earlier, notebook=notebook) if is_behind else earlier

    def _report_displaced(self, before: Document) -> None:
        now = self._document
        loses_model = before.unsaved and before.identity is not now.identity
        loses_notes = (
            before.notebook.unsaved and before.notebook.identity is not now.notebook.identity
        )
        if (loses_model and before.network.n_units) or (loses_notes and before.has_unsaved_work):
            self.on_displaced(before)
