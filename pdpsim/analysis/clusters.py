"""How competing outputs divide the patterns, in one run and over many seeds."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from pdpsim.analysis.experiments.summary import share
from pdpsim.model.arrays import Ints
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.steps import Steps, Tick, finish
from pdpsim.model.table import Row, Table
from pdpsim.model.values import listing
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.time_slice import TimeSlice, evaluating
from pdpsim.simulation.snapshot import Snapshot

MOST_LISTED, MOST_NAMED = 8, 16
Partition = tuple[tuple[int, ...], ...]
"""The rows of each cluster. It does not say which output has which."""


def finding_winners(run: Run) -> Steps[Ints]:
    """For each pattern, the output that wins it, counted from 0."""
    if not run.program.competes:
        raise PdpError("clusters need outputs that compete, as in competitive learning")
    results = yield from evaluating(run, np.arange(len(run.patterns)), every_unit=False)
    return np.asarray(results.outputs.argmax(axis=1))


def clusters_table(snapshot: Snapshot) -> Table:
    winners, labels = finish(finding_winners(snapshot.run)), snapshot.network.output_labels
    rows = zip(snapshot.patterns.names, winners.tolist(), strict=True)
    return Table(["pattern", "winner"], [[name, labels[k]] for name, k in rows])


def partition_of(winners: Ints) -> Partition:
    return tuple(sorted(tuple(np.flatnonzero(winners == k).tolist()) for k in np.unique(winners)))


class Partitions(NamedTuple):
    """Where many runs ended."""

    names: tuple[str, ...]
    counts: Counter[Partition]
    first_seeds: dict[Partition, int]

    def table(self) -> Table:
        rows: list[Row] = [
            [count, count / self.counts.total(), self.first_seeds[found], self._told(found)]
            for found, count in self.counts.most_common()
        ]
        return Table(["runs", "share", "first seed", "clusters"], rows)

    def __str__(self) -> str:
        total = self.counts.total()
        lines = [f"{counted(total, 'run')} ended in {counted(len(self.counts), 'partition')}."]
        for found, count in self.counts.most_common(MOST_LISTED):
            value, low, high = share(count, total)
            lines.append(
                f"{value:.0%} (95% interval {low:.0%} to {high:.0%}), first with seed "
                f"{self.first_seeds[found]}: {self._told(found, MOST_NAMED)}"
            )
        return "\n".join(lines)

    def _told(self, partition: Partition, most: int | None = None) -> str:
        named = ([self.names[row] for row in rows] for rows in partition)
        return " | ".join(listing(names, most=most or len(names)) for names in named)


def tallying(run: Run, runs: int) -> Steps[Partitions]:
    """Train from this many seeds, from the run's own up, for nepochs each."""
    found, first = Partitions(run.patterns.names, Counter(), {}), run.settings["seed"]
    for seed in range(first, first + runs):
        trial = run.restarted(seed)
        while left := trial.settings["nepochs"] - trial.epochs_done:
            trial.train(left, budget=TimeSlice(trial).budget)
            yield Tick()
        partition = partition_of((yield from finding_winners(trial)))
        found.counts[partition] += 1
        found.first_seeds.setdefault(partition, seed)
    return found
