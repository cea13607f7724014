"""Which columns the pattern table has, and what is in them."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from pdpsim.analysis.confusion import chosen_classes, classes_of
from pdpsim.model.arrays import Array, Floats, Ints
from pdpsim.model.patterns import PatternSet
from pdpsim.model.steps import Steps, Tick
from pdpsim.programs.base.run import Results, Run
from pdpsim.programs.base.time_slice import evaluating

Group = Literal[
    "pattern", "inputs", "targets", "outputs", "error", "hidden", "right", "class", "label", "epoch"
]
EDITABLE: tuple[Group, ...] = ("pattern", "inputs", "targets")
ENVIRONMENT: tuple[Group, ...] = ("label", "epoch")
"""These can be edited too, but have commands of their own."""
GROUP_GAP = 8
MANY_COLUMNS, MOST_MOVED_OUTPUTS = 12, 30
_SORTED_AT_ONCE = 2000


class Column(NamedTuple):
    group: Group
    rank: int
    """Its place within its group."""
    heading: str
    unit: int | None = None

    @property
    def gap(self) -> int:
        """The pixels that part it from the group before."""
        return GROUP_GAP if self.rank == 0 and self.group not in ("pattern", "right") else 0

    @property
    def is_text(self) -> bool:
        return self.group in ("pattern", "class", "label")

    @property
    def is_switch(self) -> bool:
        """Whether a double click turns its cells on and off."""
        return (self.group, self.heading) == ("epoch", "starts")

    @property
    def is_typed_in(self) -> bool:
        return self.group in (*EDITABLE, *ENVIRONMENT) and not self.is_switch

    @property
    def is_result(self) -> bool:
        """Whether it depends on the weights."""
        is_predicted = self.group == "class" and self.heading == "predicted"
        return is_predicted or self.group in ("outputs", "error", "hidden", "right")


def columns_of(run: Run) -> list[Column]:
    """The editable ones come first, and are numbered as the `fill` command numbers them."""
    network, patterns, is_judged = run.network, run.patterns, run.program.takes_targets
    epoch = ["frequency"] * bool(np.any(patterns.frequency != 1))
    groups: dict[Group, Sequence[int | str]] = {
        "pattern": ["name"],
        "inputs": range(network.n_inputs),
        "targets": network.outputs if patterns.has_targets else [],
        "outputs": network.outputs,
        "error": ["pss"] * (run.program.learns and "pss" in run.program.variables),
        "hidden": network.hidden,
        "right": ["right"] * is_judged,
        "class": ["target", "predicted"] * bool(classes_of(run)),
        "label": list(patterns.labels),
        "epoch": epoch + ["starts"] * patterns.has_sequences,
    }
    return [
        Column(group, k, each)
        if isinstance(each, str)
        else Column(group, k, network.labels[each], each)
        for group, members in groups.items()
        for k, each in enumerate(members)
    ]


def leading_groups(run: Run) -> list[Group]:
    """Those that are shown first. Many inputs and targets would push the results out of sight."""
    is_wide = sum(run.patterns.widths) > MANY_COLUMNS
    if not (is_wide or classes_of(run)):
        return ["pattern", "label", "epoch", "inputs", "targets", "outputs", "error", "right"]
    first: list[Group] = ["pattern", "class", "right", "error", "label", "epoch"]
    is_moved = is_wide and run.network.n_outputs <= MOST_MOVED_OUTPUTS
    return [*first, "outputs", "targets"] if is_moved else first


def standing(patterns: PatternSet, row: int) -> str:
    """Why a pattern is not trained on, if it is not."""
    return "test" if patterns.held_out[row] else "" if patterns.is_trained[row] else "resting"


def texts_in(column: Column, patterns: PatternSet) -> Array:
    """Of the names, or of a label."""
    return patterns.labels[column.heading] if column.group == "label" else patterns.name_array


def given_values(column: Column, run: Run, rows: Ints | slice) -> Array:
    """Of a column that is no result. A class is given by its index."""
    patterns = run.patterns
    if column.group == "class":
        return chosen_classes(run.judge, run.encoded.without_dont_cares(run.encoded.targets[rows]))
    if column.group == "epoch":
        return (patterns.starts if column.heading == "starts" else patterns.frequency)[rows]
    return (patterns.inputs if column.group == "inputs" else patterns.targets)[rows, column.rank]


def result_values(column: Column, run: Run, results: Results) -> Array:
    if column.group == "class":
        return chosen_classes(run.judge, results.outputs)
    if column.unit is not None:
        return results.activations[:, column.unit]
    return results.right if column.group == "right" else results.pss


def sort_keys(column: Column, run: Run, rows: Ints) -> Steps[Floats]:
    """A number for each of these patterns, in bounded steps and bounded memory."""
    if column.group in ("pattern", "label"):
        texts = texts_in(column, run.patterns)[rows]
        # Padded with zeros, so that p2 comes before p10.
        padded = [re.sub(r"\d+", lambda n: n[0].zfill(12), text.casefold()) for text in texts]
        return np.unique(padded, return_inverse=True)[1].astype(float)
    if not column.is_result:
        return given_values(column, run, rows).astype(float)
    keys = np.zeros(len(rows))
    for start in range(0, len(rows), _SORTED_AT_ONCE):
        part = slice(start, start + _SORTED_AT_ONCE)
        keys[part] = result_values(column, run, (yield from evaluating(run, rows[part])))
        yield Tick()
    return keys
