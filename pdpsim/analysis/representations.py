"""CHIR's table of internal representations, beside what the network really does."""

from typing import NamedTuple

import numpy as np

from pdpsim.analysis.hidden import studied_rows
from pdpsim.analysis.roles import (
    Responses,
)
from pdpsim.analysis.tables import activations_table
from pdpsim.analysis.units import evaluating
from pdpsim.model.arrays import Array, Bools, Floats
from pdpsim.simulation.representations import need_table, stage_of
from pdpsim.simulation.run import Run
from pdpsim.simulation.training import Steps

STAGE_MEANINGS = {
    "SETINREP": "copy the network's hidden states into the table",
    "LEARN23": "teach the outputs to answer from the table",
    "INREP": "flip entries of the rows that still give a wrong output",
    "LEARN12": "teach the hidden units to produce the table",
}


class TableState(NamedTuple):
    run: Run
    actual: Floats
    """The network's own hidden states."""
    row_works: Bools
    """Whether the outputs are right when they are fed each row of the table."""
    network_works: Bools

    @property
    def entries(self) -> Array:
        return np.asarray(self.run.own.table[: len(self.actual)])

    @property
    def flipped(self) -> Bools:
        return np.asarray(self.run.own.flipped[: len(self.actual)])

    @property
    def disagrees(self) -> Bools:
        return np.not_equal(self.entries, self.actual)

    @property
    def stage(self) -> str:
        """What training does next."""
        name, cycle = stage_of(self.run), self.run.own.tally["cycleno"][0] + 1
        is_idle = self.run.settings["keeptable"] and name.endswith("INREP")
        meaning = "nothing, since your table is kept" if is_idle else STAGE_MEANINGS[name]
        return f"Cycle {cycle}, next is {name}: {meaning}."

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
    run = need_table(run).copy()
    network, edges, top = run.network, run.plan.edges, run.plan.top
    results = yield from evaluating(run, studied_rows(run))
    last = range(edges[top - 1], edges[top])
    entries = run.own.table[: len(results.pss), last.start - network.n_inputs :]
    weights = network.matrix(run.weights, network.outputs, last)
    fields = entries @ weights.T + run.weights[network.output_biases]
    works = np.all((fields >= 0) == (results.targets > 0), axis=1)
    return TableState(run, Responses.of(run, results).hidden, works, results.pss == 0)
