"""One pattern put through the real kernel, on a copy of the run."""

from collections.abc import Callable
from typing import NamedTuple

from pdpsim.engine import points
from pdpsim.model.arrays import Floats
from pdpsim.model.errors import PdpError
from pdpsim.model.steps import Steps, Tick
from pdpsim.programs.base.in_view import begin_again, row_in_view
from pdpsim.programs.base.run import Run


class Frame(NamedTuple):
    activation: Floats
    net: Floats


class DryRun(NamedTuple):
    before: Run
    after: Run
    frames: list[Frame]
    """The units at the start, and then at the last two pauses within the pattern."""
    row: int | None
    """None for inputs that were typed in."""


def presenting_again(run: Run, *, learn: bool) -> Steps[DryRun]:
    """The pattern that stands, with any noise that it was given. At first that is pattern 0."""
    after, row = run.copy(), row_in_view(run)
    test = begin_again(run, after, from_units=bool(run.program.noise(run.settings)))
    test.config, test.job = run.program.without_noise(run.config), test.job._replace(learn=learn)
    frames = yield from _watching(after, lambda: test.advance(pause=points.CYCLE))
    return DryRun(run, after, frames, row)


def presenting_next(run: Run) -> Steps[DryRun]:
    """Exactly what training would do with its next pattern."""
    before = between_patterns(run)
    after = before.copy()
    frames = yield from _watching(after, lambda: after.train(1, budget=1, pause=points.CYCLE).point)
    return DryRun(before, after, frames, after.pattern)


def updating_next(run: Run, unit: int) -> DryRun:
    """In a network that settles, the next update, made to include this unit."""
    before = run.copy()
    if before.awaits_end_of_pass:
        before.train(1, budget=1)
    after = before.copy()
    after.config = run.program.updating(run.config, unit)
    after.train(1, budget=1)
    return DryRun(before, after, [], run.pattern)


def between_patterns(run: Run) -> Run:
    """A copy that has finished any pattern, and any epoch's end, that a pause broke into."""
    if not len(run.patterns.training_rows):
        raise PdpError("weights change only in training, and there are no patterns to train on")
    run = run.copy()
    if run.arrays.clock["phase"][0]:
        checked(run.train(1, budget=1, pause=points.PATTERN).point)
    if run.awaits_end_of_pass:
        checked(run.train(1, budget=1, pause=points.PATTERN).point)
    return run


def checked(point: int) -> int:
    if point == points.DIVERGED:
        raise PdpError("the numbers have grown too large to work with: reset the weights")
    return point


def _watching(run: Run, advance: Callable[[], int]) -> Steps[list[Frame]]:
    def frame() -> Frame:
        return Frame(run.arrays.activation.copy(), run.arrays.net.copy())

    frames = [frame()]
    while checked(advance()) < points.PATTERN:
        frames = [frames[0], *frames[1:][-1:], frame()]
        yield Tick()
    return frames
