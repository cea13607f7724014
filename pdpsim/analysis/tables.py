"""What the window shows, as tables to export."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pdpsim.model.arrays import Array, Floats
from pdpsim.model.network import Network
from pdpsim.simulation.representations import need_table
from pdpsim.simulation.run import Run
from pdpsim.simulation.snapshot import Snapshot

Row = Sequence[str | float]


class Table(NamedTuple):
    header: Sequence[str]
    rows: Iterable[Row]


def _blank_nan(values: list[float]) -> list[str | float]:
    return ["" if value != value else value for value in values]


def sending_units(network: Network) -> range:
    """The weight matrix's columns: inputs and hidden units, and outputs if any of them send."""
    last = network.outputs.start
    reaching = np.flatnonzero(network.first + network.count > last)
    outputs_send = any(np.any(network.senders(int(unit)) >= last) for unit in reaching)
    return range(network.n_units if outputs_send else last)


def weights_table(snapshot: Snapshot) -> Table:
    """A row for each receiver. A cell is empty where there is no connection."""
    network, weights = snapshot.network, snapshot.run.weights
    senders, present = sending_units(network), np.where(network.present, weights, np.nan)

    def row(unit: int) -> Row:
        incoming = network.matrix(present, range(unit, unit + 1), senders, np.nan)[0]
        bias = float(weights[network.n_slots + unit])
        return [network.labels[unit], *_blank_nan(incoming.tolist()), bias]

    header = ["to", *(f"from {network.labels[unit]}" for unit in senders), "bias"]
    return Table(header, map(row, network.receivers))


def results_table(snapshot: Snapshot) -> Table:
    """Every pattern, with what the present weights make of it."""
    network, patterns, labels = snapshot.network, snapshot.patterns, snapshot.network.labels
    results = snapshot.run.evaluate()

    def rows() -> Iterator[Row]:
        for k, name in enumerate(patterns.names):
            used = "test" if patterns.held_out[k] else "training"
            values = np.hstack([results.activations[k], results.targets[k], results.pss[k]])
            yield [name, used, *_blank_nan(values.tolist())]

    targets = (f"target {label}" for label in network.output_labels)
    return Table(["pattern", "set", *labels, *targets, "pss"], rows())


def curve_table(snapshot: Snapshot) -> Table:
    timeline = snapshot.document.timeline
    curve = timeline.curve
    columns = {"epoch": curve.epochs.tolist()}
    if curve.stride == 1:
        columns["tss"] = curve.low.tolist()
    else:
        columns |= {"lowest tss": curve.low.tolist(), "highest tss": curve.high.tolist()}
    if tested := {s.epoch: s.test_tss for s in timeline.samples if s.test_tss is not None}:
        at_point = {int(np.searchsorted(curve.epochs, epoch)): t for epoch, t in tested.items()}
        columns["test set tss"] = [at_point.get(k, "") for k in range(len(curve.low))]
    return Table(list(columns), zip(*columns.values(), strict=True))


def pattern_curves_table(snapshot: Snapshot) -> Table:
    """Each training pattern's pss, at the epochs that were sampled."""
    patterns = snapshot.patterns
    epochs, errors = pattern_curves(snapshot)
    names = [patterns.names[row] for row in patterns.training_rows]
    return Table(["epoch", *names], ([e, *r] for e, r in zip(epochs, errors.tolist(), strict=True)))


def pattern_curves(snapshot: Snapshot) -> tuple[list[int], Floats]:
    """Epochs, and for each a row with the pss of every training pattern."""
    patterns = snapshot.patterns
    rows = {
        epoch: errors[patterns.training_rows]
        for epoch, errors, _ in snapshot.document.timeline.samples
        if errors is not None and len(errors) == len(patterns)
    }
    return list(rows), np.array(list(rows.values())).reshape(len(rows), len(patterns.training_rows))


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
    return activations_table(need_table(snapshot.run), snapshot.run.own.table)


TABLES: dict[str, Callable[[Snapshot], Table]] = {
    "weights": weights_table,
    "results": results_table,
    "curve": curve_table,
    "errors": pattern_curves_table,
    "hidden": hidden_table,
    "inrep": representations_table,
}
"""By the names that `save table` takes."""
