"""Which patterns the table lists, and in what order. The pattern set itself is never reordered."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from pdpsim.gui.bridge.calculation import POLL_MS, Calculation
from pdpsim.gui.bridge.controller import Controller, Subset
from pdpsim.gui.panels.insight.background import basis_of_results, report_fault
from pdpsim.gui.panels.patterns.columns import Column, sort_keys
from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.patterns import PatternSet
from pdpsim.simulation.snapshot import Snapshot


class Sorting(NamedTuple):
    column: Column
    is_falling: bool


class Order(QObject):
    """A list stays as it was made until it is sorted again, however the results change."""

    about_to_change = Signal()
    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller, self._snapshot = controller, controller.snapshot
        self.rows: Ints = np.arange(len(self._snapshot.patterns))
        """The pattern in each line of the table."""
        self.sorting: Sorting | None = None
        self._caption = ""  # Of a subset.
        self._sorted_from = self._snapshot
        self._calculation: Calculation[Floats] | None = None
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._collect)

    @property
    def is_sorting(self) -> bool:
        return self._calculation is not None

    @property
    def is_subset(self) -> bool:
        return bool(self._caption)

    @property
    def is_stale(self) -> bool:
        """Whether the weights have changed since the list was sorted by a result."""
        if self._calculation or not (self.sorting and self.sorting.column.is_result):
            return False
        then, now = self._sorted_from, self._snapshot
        is_edit = then.patterns is not now.patterns and then.run.presented == now.run.presented
        return not is_edit and basis_of_results(then) != basis_of_results(now)

    def __str__(self) -> str:
        """Empty while all the patterns are listed in their own order."""
        parts, total = [], len(self._snapshot.patterns)
        if self._caption:
            parts.append(f"{len(self.rows):,} of {total:,}: {self._caption}")
        if self.sorting and self._calculation:
            parts.append("Sorting…")
        elif self.sorting:
            column = self.sorting.column
            when = f" at epoch {self._sorted_from.run.epochs_done:,}" * column.is_result
            parts.append(f"Sorted by {column.heading}{when}")
        return ". ".join(parts)

    def follow(self, snapshot: Snapshot, columns: list[Column]) -> None:
        """Keep up with patterns that come and go. New ones are listed last."""
        old, self._snapshot = self._snapshot, snapshot
        if self.sorting and self.sorting.column not in columns:
            self._forget_sorting()
        if snapshot.document.identity is not old.document.identity:
            self._forget()
        elif not (self.sorting or self._caption):
            self.rows = np.arange(len(snapshot.patterns))
        elif snapshot.patterns.names != old.patterns.names:
            if (places := _places_in(snapshot.patterns, old.patterns)) is None:
                self._forget()
                return
            kept = places[self.rows]
            added = np.setdiff1d(np.arange(len(snapshot.patterns)), places)
            self.rows = np.concatenate([kept[kept >= 0], added])
            if self._calculation:
                self.sort_again()

    def cycle(self, column: Column) -> None:
        """Sort by a column, then in reverse, and then not at all. Errors start with the largest."""
        first = Sorting(column, column.group == "error")
        if self.sorting and self.sorting.column == column and self.sorting != first:
            self.about_to_change.emit()
            self._forget_sorting()
            self.changed.emit()
        else:
            self.sorting = Sorting(column, first.is_falling != (self.sorting == first))
            self.sort_again()

    def sort_again(self) -> None:
        assert self.sorting is not None
        self.stop()
        self._sorted_from = self._snapshot
        self._calculation = Calculation(
            sort_keys(self.sorting.column, self._snapshot.run, np.sort(self.rows))
        )
        self._poll.start()

    def show_only(self, subset: Subset) -> None:
        if (places := _places_in(self._snapshot.patterns, subset.patterns)) is not None:
            self.about_to_change.emit()
            rows = places[subset.rows]
            self.rows, self._caption = np.sort(rows[rows >= 0]), subset.caption
            if self.sorting:
                self.sort_again()
            self.changed.emit()

    def show_all(self) -> None:
        if self.sorting or self._caption:
            self.about_to_change.emit()
            self._forget()
            self.changed.emit()

    def stop(self) -> None:
        if self._calculation:
            self._calculation.is_wanted = False
        self._calculation = None
        self._poll.stop()

    def _forget_sorting(self) -> None:
        self.stop()
        self.sorting, self.rows = None, np.sort(self.rows)

    def _forget(self) -> None:
        self._forget_sorting()
        self.rows, self._caption = np.arange(len(self._snapshot.patterns)), ""

    def _collect(self) -> None:
        assert self._calculation is not None and self.sorting is not None
        if not (answer := self._calculation.answer).done():
            return
        self.stop()
        self.about_to_change.emit()
        if error := answer.exception():
            self._forget_sorting()
            report_fault(self._controller, error)
        else:
            keys = -answer.result() if self.sorting.is_falling else answer.result()
            self.rows = np.sort(self.rows)[np.argsort(keys, kind="stable")]
        self.changed.emit()


def _places_in(new: PatternSet, old: PatternSet) -> Ints | None:
    """Each old pattern's new row, or -1 if it is gone. None if their names cannot tell."""
    shared = min(len(old), len(new))
    is_renaming = len(old) == len(new) and any(map(str.__eq__, old.names, new.names))
    if is_renaming or new.names[:shared] == old.names:
        return np.arange(len(old))
    if any(len(set(each.names)) < len(each) for each in (old, new)):
        return None
    places = old.rows_in(new)
    return places if places.max(initial=-1) >= 0 else None
