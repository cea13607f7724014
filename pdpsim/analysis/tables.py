"""What the window shows, as tables to export."""

from collections.abc import Callable, Iterator

import numpy as np

from pdpsim.analysis.clusters import clusters_table
from pdpsim.analysis.confusion import TIE, chosen_classes, confusion_table
from pdpsim.analysis.curves import (
    SCORE_COLUMNS,
    blank_nan,
    curve_table,
    pattern_curves_table,
    score_row,
    tested_table,
)
from pdpsim.analysis.hidden.similarity import similarity_of
from pdpsim.analysis.time_course import time_course_of
from pdpsim.model.arrays import Array, Floats
from pdpsim.model.errors import PdpError
from pdpsim.model.network import Network
from pdpsim.model.steps import finish
from pdpsim.model.table import Row, Table
from pdpsim.programs.base.run import Results, Run
from pdpsim.programs.ia.readout import units_table
from pdpsim.simulation.edits.reading import reader_in
from pdpsim.simulation.edits.table import table_of
from pdpsim.simulation.scoring import scoring
from pdpsim.simulation.snapshot import Snapshot

MOST_EMPTY_CELLS = 250_000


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
    has_biases = snapshot.program.has_biases
    senders, present = sending_units(network), np.where(network.present, weights, np.nan)
    if len(senders) * len(network.receivers) > max(MOST_EMPTY_CELLS, 10 * network.size):
        return _weight_list(network, weights)

    def row(unit: int) -> Row:
        incoming = network.matrix(present, range(unit, unit + 1), senders, np.nan)[0]
        bias = [float(weights[network.n_slots + unit])] * has_biases
        return [network.labels[unit], *blank_nan(incoming.tolist()), *bias]

    header = ["to", *(f"from {network.labels[unit]}" for unit in senders), *["bias"] * has_biases]
    return Table(header, map(row, network.receivers))


def _weight_list(network: Network, weights: Floats) -> Table:
    def rows() -> Iterator[Row]:
        for unit in network.receivers:
            to, values = network.labels[unit], weights[network.places_to(unit)].tolist()
            for sender, value in zip(network.senders(unit).tolist(), values, strict=True):
                yield to, network.labels[sender], value
            yield to, "bias", float(weights[network.n_slots + unit])

    return Table(["to", "from", "weight"], rows())


def results_table(snapshot: Snapshot) -> Table:
    """Every pattern, with what the present weights make of it."""
    network, patterns, labels = snapshot.network, snapshot.patterns, snapshot.network.labels
    results, judge = snapshot.run.evaluate(), snapshot.run.judge
    if not snapshot.program.takes_targets:
        return _responses_table(snapshot.run, results)
    names = [*judge.classes, TIE]
    predicted = [names[k] for k in chosen_classes(judge, results.outputs)] if judge.classes else []
    judged = ["right", *["predicted"] * bool(judge.classes)] if patterns.has_targets else []

    def rows() -> Iterator[Row]:
        for k, name in enumerate(patterns.names):
            used = "test" if patterns.held_out[k] else "training"
            values = np.hstack([results.activations[k], results.targets[k], results.pss[k]])
            verdict = [int(results.right[k]), *predicted[k : k + 1]]
            yield [name, used, *blank_nan(values.tolist()), *verdict]

    targets = (f"target {label}" for label in network.output_labels)
    return Table(["pattern", "set", *labels, *targets, "pss", *judged], rows())


def _responses_table(run: Run, results: Results) -> Table:
    """Without targets there are only the activations, and how far they are from the pattern."""
    values = np.column_stack([results.activations, results.pss]).tolist()
    rows = ([name, *row] for name, row in zip(run.patterns.names, values, strict=True))
    return Table(["pattern", *run.network.labels, pattern_measure(run)], rows)


def pattern_measure(run: Run) -> str:
    """The name of one pattern's share of the program's measure."""
    return "pss" if "pss" in run.program.variables else run.program.measure.name


def score_table(snapshot: Snapshot) -> Table:
    """A row for each set of patterns, with training first."""
    scores = finish(scoring(snapshot.run))
    return Table(SCORE_COLUMNS, [score_row(name, score) for name, score in scores.items()])


def activations_table(run: Run, values: Array) -> Table:
    """A row for each pattern and a column for each hidden unit."""
    rows = zip(run.patterns.names, values, strict=False)
    return Table(
        ["pattern", *run.network.hidden_labels], ([name, *row.tolist()] for name, row in rows)
    )


def units_state_table(snapshot: Snapshot) -> Table:
    """A row for each unit, where they all take input from outside."""
    run, network = snapshot.run, snapshot.network
    if not run.has_external_input:
        raise PdpError(
            "this table is for units that all take input, as in iac, cs and aa. Try: save table "
            + ("words" if run.program.reads_words else "results")
        )
    pools = [group.name for group in network.groups for _ in range(group.size)]
    numbers = np.array([run.arrays.external, run.arrays.net, run.arrays.activation]).tolist()
    rows = zip(network.labels, pools, *numbers, strict=True)
    return Table(["unit", "pool", "input", "net input", "activation"], rows)


def hidden_table(snapshot: Snapshot) -> Table:
    run = snapshot.run
    return activations_table(run, run.evaluate().activations[:, run.network.hidden])


def representations_table(snapshot: Snapshot) -> Table:
    return activations_table(snapshot.run, table_of(snapshot.run).entries)


TABLES: dict[str, Callable[[Snapshot], Table]] = {
    "weights": weights_table,
    "results": results_table,
    "activations": units_state_table,
    "score": score_table,
    "confusion": confusion_table,
    "clusters": clusters_table,
    "curve": curve_table,
    "tested": tested_table,
    "errors": pattern_curves_table,
    "hidden": hidden_table,
    "inrep": representations_table,
    "distances": lambda snapshot: similarity_of(snapshot).distances_table(),
    "tree": lambda snapshot: similarity_of(snapshot).tree_table(),
    "map": lambda snapshot: similarity_of(snapshot).map_table(),
    "words": lambda snapshot: units_table(reader_in(snapshot.document)),
    "plot": lambda snapshot: time_course_of(snapshot).table(),
}
"""By the names that `save table` takes."""
