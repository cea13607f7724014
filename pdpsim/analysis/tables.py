"""What the window shows, as tables to export."""

from collections.abc import Callable, Iterator
from itertools import groupby

import numpy as np

from pdpsim.model.arrays import Array, Floats
from pdpsim.model.measures import TSS
from pdpsim.model.network import Network
from pdpsim.model.patterns import TEST
from pdpsim.model.steps import finish
from pdpsim.model.table import Row, Table
from pdpsim.programs.base.run import Run
from pdpsim.simulation.edits.table import table_of
from pdpsim.simulation.scoring import scoring
from pdpsim.simulation.snapshot import Snapshot

MOST_EMPTY_CELLS = 250_000


def _blank_nan(values: list[float]) -> list[str | float]:
    return ["" if value != value else value for value in values]


def sending_units(network: Network) -> range:
    """The weight matrix's columns: inputs and hidden units, and outputs if any of them send."""
    last = network.outputs.start
    reaching = np.flatnonzero(network.first + network.count > last)
    outputs_send = any(np.any(network.senders(int(unit)) >= last) for unit in reaching)
    return range(network.n_units if outputs_send else last)


def weights_table(snapshot: Snapshot) -> Table:
    """A row for each receiver. A cell is empty where there is no connection.

    If that would be a vast table of empty cells, there is a row for each weight instead.
    """
    network, weights = snapshot.network, snapshot.run.weights
    senders, present = sending_units(network), np.where(network.present, weights, np.nan)
    if len(senders) * len(network.receivers) > max(MOST_EMPTY_CELLS, 10 * network.size):
        return _weight_list(network, weights)

    def row(unit: int) -> Row:
        incoming = network.matrix(present, range(unit, unit + 1), senders, np.nan)[0]
        bias = float(weights[network.n_slots + unit])
        return [network.labels[unit], *_blank_nan(incoming.tolist()), bias]

    header = ["to", *(f"from {network.labels[unit]}" for unit in senders), "bias"]
    return Table(header, map(row, network.receivers))


def _weight_list(network: Network, weights: Floats) -> Table:
    def rows() -> Iterator[Row]:
        for unit in network.receivers:
            slots, to = network.slots(unit), network.labels[unit]
            values = weights[slots][network.present[slots]].tolist()
            for sender, value in zip(network.senders(unit).tolist(), values, strict=True):
                yield to, network.labels[sender], value
            yield to, "bias", float(weights[network.n_slots + unit])

    return Table(["to", "from", "weight"], rows())


def results_table(snapshot: Snapshot) -> Table:
    """Every pattern, with what the present weights make of it."""
    network, patterns, labels = snapshot.network, snapshot.patterns, snapshot.network.labels
    results, judge = snapshot.run.evaluate(), snapshot.run.judge
    predicted = [judge.classes[k] for k in judge.class_of(results.outputs)] if judge.classes else []
    judged = ["right", *["predicted"] * bool(judge.classes)] if patterns.has_targets else []

    def rows() -> Iterator[Row]:
        for k, name in enumerate(patterns.names):
            used = "test" if patterns.held_out[k] else "training"
            values = np.hstack([results.activations[k], results.targets[k], results.pss[k]])
            verdict = [int(results.right[k]), *predicted[k : k + 1]] * len(judged[:1])
            yield [name, used, *_blank_nan(values.tolist()), *verdict]

    targets = (f"target {label}" for label in network.output_labels)
    return Table(["pattern", "set", *labels, *targets, "pss", *judged], rows())


def score_table(snapshot: Snapshot) -> Table:
    """A row for each set of patterns, with training first."""
    rows: list[Row] = [
        [name, s.patterns, s.right, 100 * s.right / s.patterns, s.tss, s.tss / s.patterns]
        for name, s in finish(scoring(snapshot.run)).items()
    ]
    return Table(["set", "patterns", "right", "per cent right", "tss", "mean pss"], rows)


def curve_table(snapshot: Snapshot) -> Table:
    timeline = snapshot.document.timeline
    curve = timeline.curve
    columns, name = (
        {str(snapshot.program.axis): curve.epochs.tolist()},
        snapshot.program.measure.name,
    )
    if curve.stride == 1:
        columns[name] = curve.low.tolist()
    else:
        columns |= {f"lowest {name}": curve.low.tolist(), f"highest {name}": curve.high.tolist()}
    for label, (epochs, values) in test_curves(snapshot).items():
        at_point = dict(zip(np.searchsorted(curve.epochs, epochs).tolist(), values, strict=True))
        columns[f"{label} tss"] = [at_point.get(k, "") for k in range(len(curve.low))]
    return Table(list(columns), zip(*columns.values(), strict=True))


def test_curves(snapshot: Snapshot) -> dict[str, tuple[list[int], list[float]]]:
    """Epochs and tss, for each stretch of the run in which the same patterns were held out."""
    scores = [(s.epoch, s.scores.get(TEST)) for s in snapshot.document.timeline.samples]
    stretches = groupby(scores, lambda sample: sample[1] and sample[1].key)
    found = [{e: s.values[TSS.name] for e, s in samples if s} for _, samples in stretches]
    return {
        f"test set {k}" if k > 1 else "test set": (list(points), list(points.values()))
        for k, points in enumerate(filter(None, found), 1)
    }


def pattern_curves_table(snapshot: Snapshot) -> Table:
    """Each pattern's pss, at the sampled epochs in which it was trained on."""
    epochs, names, errors = pattern_curves(snapshot)
    rows = ([epoch, *_blank_nan(row)] for epoch, row in zip(epochs, errors.tolist(), strict=True))
    return Table(["epoch", *names], rows)


def pattern_curves(snapshot: Snapshot) -> tuple[list[int], list[str], Floats]:
    """Epochs, the patterns that have been trained on, and their pss: NaN while held out."""
    patterns = snapshot.patterns
    rows = {
        sample.epoch: errors
        for sample in snapshot.document.timeline.samples
        if (errors := sample.errors_of(patterns)) is not None
    }
    table = np.array(list(rows.values())).reshape(len(rows), len(patterns))
    shown = np.flatnonzero(~patterns.held_out | ~np.isnan(table).all(axis=0))
    return list(rows), [patterns.names[row] for row in shown], table[:, shown]


def activations_table(run: Run, values: Array) -> Table:
    """A row for each pattern and a column for each hidden unit."""
    rows = zip(run.patterns.names, values, strict=False)
    return Table(
        ["pattern", *run.network.hidden_labels], ([name, *row.tolist()] for name, row in rows)
    )


def hidden_table(snapshot: Snapshot) -> Table:
    run = snapshot.run
    return activations_table(run, run.evaluate().activations[:, run.network.hidden])


def representations_table(snapshot: Snapshot) -> Table:
    return activations_table(snapshot.run, table_of(snapshot.run).entries)


TABLES: dict[str, Callable[[Snapshot], Table]] = {
    "weights": weights_table,
    "results": results_table,
    "score": score_table,
    "curve": curve_table,
    "errors": pattern_curves_table,
    "hidden": hidden_table,
    "inrep": representations_table,
}
"""By the names that `save table` takes."""
