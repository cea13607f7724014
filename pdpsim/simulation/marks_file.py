"""The timeline's marks as part of a project file, so that Rewind works after reopening."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from pdpsim.formats.pdp import Archive, MarkHeader, expect
from pdpsim.model.arrays import Array
from pdpsim.model.limits import MAX_PROJECT_BYTES, check_limit
from pdpsim.model.patterns import PatternSet
from pdpsim.programs.base.run import Run
from pdpsim.simulation import run_file
from pdpsim.simulation.memory import arrays_of
from pdpsim.simulation.timeline import MAX_MARKS, Mark, Timeline, fitted

SAVED_BYTES = 32_000_000
"""For all the marks. A model that is larger than half of this has room for two copies."""
MOST_SPARE, SPARE_BYTES = 8, 2_000_000
"""Marks that only shorten a replay are not worth slowing every save for."""


def put_marks(arrays: dict[str, Array], timeline: Timeline, present: Run) -> list[MarkHeader]:
    """Marks share their networks and patterns, with each other and with the present run."""
    headers, networks, pattern_sets = [], [present.network], [present.patterns]
    for k, (run, follows_change, _) in enumerate(_worth_saving(timeline, present)):
        folder = f"marks/{k}/"
        network = patterns = None
        if run.network not in networks:
            network = run_file.put_network(arrays, folder, run.network)
            networks.append(run.network)
        if run.patterns not in pattern_sets:
            patterns = run_file.put_patterns(arrays, folder, run.patterns, pattern_sets)
            pattern_sets.append(run.patterns)
        headers.append(
            MarkHeader(
                network=network or networks.index(run.network),
                patterns=patterns or pattern_sets.index(run.patterns),
                settings=dict(run.settings),
                numbers=run_file.put_state(arrays, folder, run),
                test_random=run.test_random,
                stale=run.edited,
                follows_change=follows_change,
            )
        )
    return headers


def read_marks(archive: Archive, present: Run, last_epoch: int) -> tuple[Mark, ...]:
    expect(len(archive.header.marks) <= MAX_MARKS, "it keeps too many epochs")
    program, networks, pattern_sets = present.program, [present.network], [present.patterns]
    marks, sizes = list[Mark](), arrays_of(present)
    # Runs that differ only in their state share their encoded patterns, which may be large.
    alike = {(present.network, present.patterns, frozenset(present.settings.items())): present}
    for k, header in enumerate(archive.header.marks):
        folder = archive.within(f"marks/{k}/")
        if isinstance(header.network, int):
            expect(header.network < len(networks), "an earlier network is missing")
            network = networks[header.network]
        else:
            networks.append(network := run_file.read_network(folder, header.network, program))
        if isinstance(header.patterns, int):
            expect(header.patterns < len(pattern_sets), "some patterns are missing")
            patterns = pattern_sets[header.patterns]
        else:
            patterns = run_file.read_patterns(folder, header.patterns, network, pattern_sets)
            pattern_sets.append(patterns)
        patterns.check_widths(network.n_inputs, network.n_outputs * patterns.has_targets)
        settings = run_file.read_settings(program, header.settings)
        like = alike.get(key := (network, patterns, frozenset(settings.items())))
        run = like.restarted() if like else Run.start(program, network, patterns, settings)
        alike[key] = run
        run_file.restore_state(folder, header, run)
        can_train = len(patterns.epoch.rows) or not program.learns
        expect(can_train or run.epochs_done >= last_epoch, "an earlier epoch has no patterns")
        marks.append(Mark(run, header.follows_change, arrays_of(run)))
        sizes |= marks[-1].sizes
        check_limit(sum(sizes.values()), MAX_PROJECT_BYTES, "unpacked bytes")
    return tuple(marks)


def _worth_saving(timeline: Timeline, present: Run) -> list[Mark]:
    size = sum(array.nbytes for array in present.changing_arrays)
    # With the present run last, what it shares with the marks costs nothing.
    marks = [
        *_since_removal(timeline.marks, present.patterns),
        Mark(present, True, arrays_of(present)),
    ]
    most_spare = min(MOST_SPARE, SPARE_BYTES // size)
    return fitted(marks, max(SAVED_BYTES, 5 * size // 2), most_spare)[:-1]


def _since_removal(marks: Sequence[Mark], present: PatternSet) -> Sequence[Mark]:
    """A project is handed to others, so it must not hold data that its owner has taken out."""
    is_kept = cache(lambda patterns: _are_among(patterns, present))
    gone = [k for k, mark in enumerate(marks) if not is_kept(mark.run.patterns)]
    return marks[max(gone, default=-1) + 1 :]


def _are_among(some: PatternSet, others: PatternSet) -> bool:
    def rows(patterns: PatternSet) -> set[tuple[str, bytes, bytes]]:
        inputs, targets = (map(bytes, side) for side in (patterns.inputs, patterns.targets))
        return set(zip(patterns.names, inputs, targets, strict=True))

    is_same = all(getattr(some, a) is getattr(others, a) for a in ("names", "inputs", "targets"))
    return (is_same or rows(some) <= rows(others)) and all(
        title in others.labels and np.isin(texts, others.labels[title]).all()
        for title, texts in some.labels.items()
    )
