"""Many runs of one condition. Those of a small network are trained side by side, which is quicker.

A run gives the same result either way, bit for bit.
"""

from collections.abc import Callable, Iterator

from pdpsim.analysis.experiments.conditions import Condition
from pdpsim.analysis.experiments.trial import Halted, Trial, continued, run_trial
from pdpsim.programs.base.pack import Pack
from pdpsim.programs.base.run import Run
from pdpsim.programs.base.time_slice import TimeSlice

BATCH = 64
"""The most runs that a thread takes on at once."""
_FEWEST_IN_A_PACK = 3
_WORTH_COMPILING = 20_000_000_000
"""In weights times patterns presented. Less work is over before the kernel would be compiled."""


def can_be_packed(condition: Condition, runs: int) -> bool:
    run = condition.model.run
    if not (condition.differs_by_seed_alone and Pack.suits(run)):
        return False
    work = runs * condition.schedule[0].epochs * run.epoch_length * (run.network.size + 100)
    return work >= _WORTH_COMPILING or Pack(run).is_compiled


def run_batch(
    condition: Condition, first_seed: int, numbers: range, halted: Callable[[], bool]
) -> Iterator[tuple[int, Trial]]:
    """Gives each run's number and result, as soon as it ends."""
    if len(numbers) < _FEWEST_IN_A_PACK:
        yield from ((n, run_trial(condition, first_seed + n, n, halted)) for n in numbers)
        return
    like, waiting = condition.model.run, list(reversed(numbers))
    pack, budget = Pack(like), TimeSlice(like).budget

    def ended(run: Run) -> tuple[int, Trial]:
        number = (seed := run.settings["seed"]) - first_seed
        if run.has_diverged:  # Only a run on its own notices where that began.
            return number, run_trial(condition, seed, number, halted)
        return number, continued(condition, run, number, halted)

    while waiting or len(pack) >= _FEWEST_IN_A_PACK:
        if halted():
            raise Halted
        while waiting and pack.has_room:
            pack.add(condition.started(first_seed + waiting.pop()), condition.schedule[0].epochs)
        yield from map(ended, pack.train(budget))
    yield from map(ended, pack.take_all())
