"""Error and activations in time: along a sequence, through a cascade, or as a network settles."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import get_args

import numpy as np

from pdpsim.analysis.curves import blank_nan
from pdpsim.analysis.labels import input_classes, label_named, labels_of
from pdpsim.engine import points
from pdpsim.model.arrays import Floats, Ints
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.patterns import TEST, TRAINING, PatternSet, rows_by_value
from pdpsim.model.steps import Steps, Tick, finish
from pdpsim.model.table import Table
from pdpsim.model.values import Key, full_name
from pdpsim.model.views import MOST_UNITS, PlotKind, PlotView
from pdpsim.programs.base.dry_run import checked
from pdpsim.programs.base.in_view import begin_again, row_in_view
from pdpsim.programs.base.run import Results, Run
from pdpsim.programs.base.time_slice import evaluating
from pdpsim.simulation.document import Document
from pdpsim.simulation.snapshot import Snapshot

POSITION, EACH_STEP = "position", "step"
STEPS_SHOWN, MOST_AVERAGES, MOST_CYCLES, USUAL_UNITS = 40, 200, 400, 6
MEASURES = {"error": "error (pss)", "right": "per cent right", "activations": "activation"}


@dataclass(frozen=True, eq=False)
class TimeCourse:
    view: PlotView
    caption: str
    axis: str
    times: Ints
    lines: list[tuple[str, Floats]]
    """Each has a name, and a value for each time."""
    names: list[str] = field(default_factory=list)
    """For each time, its input or its label, if times go by names."""
    starts: list[int] = field(default_factory=list)
    """The times at which a sequence begins."""
    now: int | None = None
    """The time that the other panels show."""

    def table(self) -> Table:
        named = ["name"] * bool(self.names)
        values = np.column_stack([line for _, line in self.lines]).tolist()
        rows = (
            [time, *self.names[k : k + 1], *blank_nan(values[k])]
            for k, time in enumerate(self.times.tolist())
        )
        return Table([self.axis, *named, *(name for name, _ in self.lines)], rows)


def has_cycles(run: Run) -> bool:
    return not run.program.learns or run.program.resume_phase(run) is not None


def plot_kinds(run: Run) -> tuple[PlotKind, ...]:
    """What this model can plot, with the most telling first."""
    if not run.network.n_units:
        return ()
    if run.has_memory and run.program.takes_targets:
        return ("activations", "error", "right") if has_cycles(run) else get_args(PlotKind)
    return ("activations",) if has_cycles(run) or run.has_memory else ()


def averages(run: Run) -> list[str]:
    """What error can be averaged by."""
    titles = labels_of(run.network, run.patterns)
    return list(dict.fromkeys([*[POSITION] * run.patterns.has_sequences, *titles]))


def plot_view(run: Run, show: str, units: Iterable[Key] = (), by: str | None = None) -> PlotView:
    """What a user asked for, checked and with its names in full."""
    kind: PlotKind = full_name(show, get_args(PlotKind), "something to plot")
    if kind not in plot_kinds(run):
        other = ", a cascade (tick Cascade, under More settings) or cycles" * (
            kind == "activations"
        )
        raise PdpError(f"this plot needs a network with memory (add context GROUP){other}")
    names = tuple(dict.fromkeys(_spelled(run, key) for key in units))
    if len(_units_named(run, names)) > MOST_UNITS:
        raise PdpError(f"up to {MOST_UNITS} units fit in a plot: name fewer")
    if kind == "activations":
        if by:
            raise PdpError("by= is for error and right, not for activations")
        return PlotView(kind, names)
    if names:
        raise PdpError(f"expected by={POSITION} or by=LABEL: only activations are plotted by unit")
    if by is None:  # One step is only ever right or wrong.
        by = next(iter(averages(run)), "") if kind == "right" else ""
    by = label_named(by, run, POSITION, EACH_STEP) if by else ""
    if by == POSITION and by not in averages(run):
        raise PdpError(
            "these patterns are one stream, with no positions: mark where each sequence begins "
            "with `sequence start`, or import with sequence=COLUMN"
        )
    return PlotView(kind, by=by if by in averages(run) else "")


def _spelled(run: Run, key: Key) -> str:
    """The full name of a unit or a group."""
    network, units = run.network, run.network.units_named(key)
    if len(units) == 1:
        name = network.labels[units[0]]
        return name if network.units_named(name) == units else str(units[0])
    return next(name for name, part in network.parts.items() if part == units)


def _units_named(run: Run, names: Iterable[str]) -> list[int]:
    return list(dict.fromkeys(unit for name in names for unit in run.network.units_named(name)))


def chosen_plot(document: Document) -> PlotView:
    """The document's choice if it still fits the model, and else the usual one."""
    run, view = document.need_network(), document.views.plot
    if view:
        with suppress(PdpError):
            return plot_view(run, view.show, view.units, view.by)
    return plot_view(run, (*plot_kinds(run), "activations")[0])


def following(document: Document, view: PlotView | None = None) -> Steps[TimeCourse]:
    view, run = view or chosen_plot(document), document.run
    if not run.program.learns:
        return (yield from _settling(document, view))
    if not len(run.patterns) and run.is_fresh:
        raise PdpError("there are no patterns yet")
    if view.show == "activations" and has_cycles(run):
        return (yield from _cascading(run, view))
    return (yield from (_averaging if view.by else _stepping)(run, view))


def time_course_of(snapshot: Snapshot) -> TimeCourse:
    return finish(following(snapshot.document))


def _unit_lines(run: Run, view: PlotView, values: Floats, among: range) -> list[tuple[str, Floats]]:
    """`values` has a row for each time. With none chosen, the units that rise highest are taken."""
    highest = np.argsort(-values[:, among].max(axis=0), kind="stable")[:USUAL_UNITS]
    units = _units_named(run, view.units) or np.sort(highest) + among.start
    return [(run.network.labels[unit], values[:, unit]) for unit in units]


def _subject(view: PlotView, among: range, kind: str = "units") -> str:
    is_all = view.units or len(among) <= USUAL_UNITS
    return "activations" if is_all else f"the {USUAL_UNITS} most active {kind}"


def _settling(document: Document, view: PlotView) -> Steps[TimeCourse]:
    run, timeline = document.run, document.timeline
    cycles, rows, then = np.array([run.epoch]), [run.arrays.activation], None
    if timeline.can_replay(run.epochs_done):
        every = np.linspace(timeline.first_epoch, timeline.curve.end, MOST_CYCLES + 1)
        cycles, rows = np.unique(every.round().astype(np.int64)), []
        for cycle in cycles.tolist():
            then = yield from timeline.recalling(cycle, then)
            is_alike = then.network.n_units == run.network.n_units
            rows.append(then.arrays.activation.copy() if is_alike else run.arrays.net * np.nan)
            yield Tick()
    among = run.network.receivers
    lines = _unit_lines(run, view, np.array(rows), among)
    now = run.epoch if run.epoch < cycles[-1] else None
    return TimeCourse(view, f"{_subject(view, among)} by cycle", "cycle", cycles, lines, now=now)


def replaying(run: Run) -> Steps[tuple[Ints, Floats]]:
    """The pattern in view, presented again from rest: some cycles, and the activations at each."""
    again = run.scratch()
    test = begin_again(run, again, from_units=run.has_external_input)
    test.config = run.program.without_chance(run.config)
    last = run.program.cycles_per_pattern(run.settings)
    stride = -(-(last + 1) // MOST_CYCLES)
    # A cascade pauses once before its first cycle. Units with external input are then just at 0.
    frames = {0: np.zeros(run.network.n_units)} if run.has_external_input else {}
    for cycle in range(len(frames), last + 1):
        if checked(test.advance(pause=points.CYCLE)) != points.CYCLE:
            break  # It ran away.
        if cycle % stride == 0 or cycle == last:
            frames[cycle] = again.arrays.activation.copy()
        yield Tick()
    return np.array(list(frames)), np.array(list(frames.values()))


def _cascading(run: Run, view: PlotView) -> Steps[TimeCourse]:
    (cycles, rows), row = (yield from replaying(run)), row_in_view(run)
    network = run.network
    is_small = len(network.receivers) <= USUAL_UNITS
    among = network.receivers if is_small else network.outputs or network.receivers
    name = "the typed input" if row is None else f"pattern {run.patterns.names[row]}"
    caption = f"{_subject(view, among, 'outputs')} in the cascade, for {name}"
    if run.has_external_input:
        caption = f"{_subject(view, among)} by cycle, for {name}"
    return TimeCourse(view, caption, "cycle", cycles, _unit_lines(run, view, rows, among))


def row_picked(run: Run) -> int | None:
    """The pattern that the user has clicked or tested. The last that training took is not one."""
    return run.pattern if run.edited or run.tested_from is not None else None


def _stepping(run: Run, view: PlotView) -> Steps[TimeCourse]:
    """The stretch around the picked pattern. Activations are of its own sequence only."""
    patterns, picked = run.patterns, row_picked(run)
    rows, place = np.arange(len(patterns)), picked or 0
    is_one_sequence = view.show == "activations" and patterns.has_sequences
    if is_one_sequence:
        numbers = np.cumsum(patterns.starts)
        rows = rows[numbers == numbers[place]]
    first, total = int(rows[0]), len(rows)
    start = min((place - first) // STEPS_SHOWN * STEPS_SHOWN, max(0, total - STEPS_SHOWN))
    rows = rows[start : start + STEPS_SHOWN]
    results, times = (yield from evaluating(run, rows)), rows - first + 1
    if view.show == "activations":
        subject = _subject(view, run.network.outputs, "outputs")
        lines = _unit_lines(run, view, results.activations, run.network.outputs)
    else:
        subject, lines = view.show, [(MEASURES[view.show], _measured(view, results))]
    where = f"the sequence that starts at {patterns.names[first]}" if is_one_sequence else ""
    if len(rows) < total:
        where = f"steps {times[0]:,} to {times[-1]:,} of {where or format(total, ',')}"
    caption = f"{subject} along {where or 'the patterns'}, at epoch {run.epoch:,}"
    starts = times[patterns.starts[rows]].tolist()
    now = None if picked is None else picked - first + 1
    return TimeCourse(view, caption, "step", times, lines, _input_names(run, rows), starts, now)


def _input_names(run: Run, rows: Ints) -> list[str]:
    labels = labels_of(run.network, run.patterns)
    if 0 < len(titles := input_classes(run.network, run.patterns)) <= 2:
        return [" ".join(labels[title][row] for title in titles) for row in rows]
    return [run.patterns.names[row] for row in rows]


def _measured(view: PlotView, results: Results) -> Floats:
    return results.pss if view.show == "error" else np.where(results.right, 100.0, 0.0)


def _positions(patterns: PatternSet) -> Ints:
    """Counted from 1 in each sequence."""
    rows = np.arange(len(patterns))
    return np.asarray(rows - np.maximum.accumulate(rows * patterns.starts) + 1)


def _averaging(run: Run, view: PlotView) -> Steps[TimeCourse]:
    patterns, texts = run.patterns, labels_of(run.network, run.patterns).get(view.by)
    groups = rows_by_value(_positions(patterns).astype(str) if texts is None else texts)
    shown = dict(list(groups.items())[:MOST_AVERAGES])
    results = yield from evaluating(run, np.arange(len(patterns)), every_unit=False)
    values, lines = _measured(view, results), []
    for name, is_in in (TRAINING, ~patterns.held_out), (TEST, patterns.held_out):
        if is_in.any():
            parts = (values[rows[is_in[rows]]] for rows in shown.values())
            lines.append((name, np.array([part.mean() if len(part) else np.nan for part in parts])))
    caption = f"{'mean error' if view.show == 'error' else MEASURES[view.show]} by {view.by}"
    if texts is None:
        caption += f" in {counted(len(groups['1']), 'sequence')}"
    if len(shown) < len(groups):
        caption += f" (the first {len(shown)} of {len(groups):,})"
    course = TimeCourse(
        view, f"{caption}, at epoch {run.epoch:,}", view.by, np.arange(len(shown)) + 1, lines
    )
    return course if texts is None else replace(course, names=list(shown))
