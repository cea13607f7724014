"""How competing outputs divide the patterns, in one run and over many seeds."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from pdpsim.analysis.experiments.spelling import rate
from pdpsim.analysis.experiments.summary import share
from pdpsim.model.arrays import Ints
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.report import Report, Sheet
from pdpsim.model.steps import Steps, Tick, finish
from pdpsim.model.table import Row, Table
from pdpsim.model.values import listing, to_integer
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.time_slice import TimeSlice, evaluating
from pdpsim.simulation.snapshot import Snapshot

MOST_LISTED, MOST_NAMED = 8, 16
MOST_LINES = 40
"""Of clusters in a report. The window takes seconds to lay out a thousand."""
MOST_RUNS = 1_000_000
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


class PartitionCount:
    """What `partitions` counts, a seed at a time so that it can be read while it runs."""

    def __init__(self, run: Run, runs: int) -> None:
        if not run.program.competes:
            raise PdpError(f"this is for competitive learning, not {run.program.title}")
        self.total = to_integer(runs, "a number of runs", 1, MOST_RUNS)
        self._run, first = run.copy(), run.settings["seed"]
        self.seeds = range(first, first + self.total)
        self.found = Partitions(run.patterns.names, Counter(), {})

    @property
    def done(self) -> int:
        return self.found.counts.total()

    def running(self) -> Steps[None]:
        time_slice = TimeSlice(self._run)
        for seed in self.seeds:
            run = self._run.restarted(seed)
            yield from time_slice.training(run, run.settings["nepochs"])
            partition = partition_of((yield from finding_winners(run)))
            names, counts, first_seeds = self.found
            # It is replaced whole, since another thread may be reading it.
            counts, first_seeds = counts + Counter([partition]), {partition: seed} | first_seeds
            self.found = Partitions(names, counts, first_seeds)
            yield Tick()

    def table(self) -> Table:
        return self.found.table()

    def report(self) -> Report:
        found = self.found
        done, kinds = found.counts.total(), len(found.counts)
        longest = max(map(len, found.counts), default=1)
        rows, listed = [], min(MOST_LISTED, max(1, MOST_LINES // longest))
        for partition, runs in found.counts.most_common(listed):
            lead = [rate(share(runs, done)), str(found.first_seeds[partition])]
            for cluster in partition[:MOST_LINES]:
                names = listing([found.names[row] for row in cluster], most=MOST_NAMED)
                rows.append([*lead, f"{len(cluster):,}", names])
                lead = ["", ""]
            if rest := partition[MOST_LINES:]:
                size = sum(map(len, rest))
                rows.append([*lead, f"{size:,}", f"and {counted(len(rest), 'more cluster')}"])
        about = (
            f"Each run has {counted(self._run.settings['nepochs'], 'epoch')}. A division has a "
            "line for each of its clusters, and in brackets are 95% intervals. To see one, type "
            "its seed into the main window's settings, and press Train."
        )
        some = f"The {listed} commonest divisions" if listed > 1 else "The commonest division"
        title = some if kinds > listed else "Divisions"
        return Report(
            f"{counted(done, 'run')} ended in {counted(kinds, 'division')}",
            [about, Sheet(title, ["Runs", "Seed", "Size", "Cluster"], rows)],
        )
