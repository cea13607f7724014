"""Many runs of one condition. Those of a small network are trained side by side, which is quicker.

A run gives the same result either way, bit for bit.
"""

from collections.abc import Callable, Iterator

import numpy as np

from pdpsim.analysis.experiments.conditions import Condition
from pdpsim.analysis.experiments.trial import (
    SOLVED,
    UNFINISHED,
    Halted,
    Trial,
    continued,
    run_trial,
)
from pdpsim.programs.base.pack import Pack, Stopped
from pdpsim.programs.base.time_slice import TimeSlice

BATCH = 128
"""The most runs that a thread takes on at once."""
_FEWEST_IN_A_PACK = 3
_WORTH_COMPILING = 20_000_000_000
"""In weights times patterns presented. Less work is over before the kernel would be compiled."""


def can_be_packed(condition: Condition, runs: int) -> bool:
    run = condition.model.run
    if not (condition.differs_by_seed_alone and Pack.suits(run)):
        return False
    work = runs * condition.schedule[0].epochs * run.epoch_length * run.work_per_pattern
    return work >= _WORTH_COMPILING or Pack(run, range(1), 1).is_compiled


def run_batch(
    condition: Condition, first_seed: int, numbers: range, halted: Callable[[], bool]
) -> Iterator[tuple[int, Trial]]:
    """Gives each run's number and result, as soon as it ends."""
    if len(numbers) < _FEWEST_IN_A_PACK:
        yield from ((n, run_trial(condition, first_seed + n, n, halted)) for n in numbers)
        return
    like, last_epoch = condition.model.run, condition.schedule[0].epochs
    seeds = range(first_seed + numbers.start, first_seed + numbers.stop)
    pack = Pack(like, seeds, last_epoch, keeps_weights=condition.present_weights)
    budget, goal = TimeSlice(like).budget, like.settings["ecrit"]

    def on_its_own(seed: int) -> Trial:
        if (run := pack.run_of(seed)).has_diverged:  # Only a run alone notices where that began.
            return run_trial(condition, seed, seed - first_seed, halted)
        return continued(condition, run, seed - first_seed, halted)

    def ended(run: Stopped) -> Trial:
        is_solved = run.tss < goal and run.tested_tss < goal
        is_examined = condition.examine or (
            is_solved and run.seed - first_seed < condition.examined_runs
        )
        if run.has_diverged or is_examined or not (is_solved or run.epoch == last_epoch):
            return on_its_own(run.seed)
        right = np.count_nonzero(run.right[like.patterns.training_rows])
        share = int(right) / len(like.patterns.training_rows)
        return Trial(run.seed, SOLVED if is_solved else UNFINISHED, run.epoch, run.tss, right=share)

    while pack.has_waiting or len(pack.seeds) >= _FEWEST_IN_A_PACK:
        if halted():
            raise Halted
        for run in pack.train(budget):
            yield run.seed - first_seed, ended(run)
            pack.remove(run.seed)
    yield from ((seed - first_seed, on_its_own(seed)) for seed in pack.seeds)
