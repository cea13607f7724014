"""A program's table of internal representations, beside what the network really does."""

from typing import NamedTuple

import numpy as np

from pdpsim.analysis.hidden.roles import Responses
from pdpsim.analysis.hidden.study import studied_rows
from pdpsim.analysis.tables import activations_table
from pdpsim.model.arrays import Array, Bools, Floats
from pdpsim.model.steps import Steps
from pdpsim.model.wiring import depths
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.time_slice import evaluating
from pdpsim.simulation.edits.table import table_of


class TableState(NamedTuple):
    run: Run
    actual: Floats
    """The network's own hidden states."""
    row_works: Bools
    """Whether the outputs are right when they are fed each row of the table."""
    network_works: Bools

    @property
    def entries(self) -> Array:
        return np.asarray(table_of(self.run).entries[: len(self.actual)])

    @property
    def flipped(self) -> Bools:
        return np.asarray(table_of(self.run).flipped[: len(self.actual)])

    @property
    def disagrees(self) -> Bools:
        return np.not_equal(self.entries, self.actual)

    @property
    def stage(self) -> str:
        """What training does next."""
        return table_of(self.run).stage

    def __str__(self) -> str:
        header, _ = activations_table(self.run, self.entries)
        lines = [[*header, ""]]
        marks = np.char.add(np.where(self.flipped, "*", ""), np.where(self.disagrees, "!", ""))
        for row, name in enumerate(self.run.patterns.names[: min(len(marks), 256)]):
            cells = [f"{e:+d}{m}" for e, m in zip(self.entries[row], marks[row], strict=True)]
            lines.append([name, *cells, "" if self.row_works[row] else "gives a wrong output"])
        widths = [max(4, *map(len, column)) for column in zip(*lines, strict=True)]
        text = [" ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
        if (more := len(self.run.patterns) - len(lines) + 1) > 0:
            text.append(f"and {more:,} more, which `save table inrep` includes")
        return "\n".join([self.stage, *text, "* flipped by INREP   ! the network disagrees"])


def comparing_table(run: Run) -> Steps[TableState]:
    run = run.copy()
    network, table, depth = run.network, table_of(run), depths(run.network)
    results = yield from evaluating(run, studied_rows(run))
    last = range(np.searchsorted(depth, depth[-1] - 1), network.outputs.start)
    entries = table.entries[: len(results.pss), last.start - network.n_inputs :]
    weights = network.matrix(run.weights, network.outputs, last)
    fields = entries @ weights.T + run.weights[network.output_biases]
    works = np.all((fields >= 0) == (results.targets > 0), axis=1)
    return TableState(run, Responses.of(run, results).hidden, works, results.pss == 0)
