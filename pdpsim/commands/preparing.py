"""Compiles every kernel ahead of need, so that no first run has to wait for the compiler."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from pdpsim.analysis.experiments.tallies import can_tally
from pdpsim.commands.examples import examples
from pdpsim.commands.shell import Shell, SilentHost
from pdpsim.engine.compiler import prepared_mark
from pdpsim.model.steps import finish
from pdpsim.programs.base.pack import Pack
from pdpsim.programs.base.run import Run
from pdpsim.simulation import Simulation


def needs_preparing() -> bool:
    """False if there is no folder to keep the kernels in."""
    mark = prepared_mark()
    return mark is not None and not mark.exists()


def prepare() -> None:
    for compile_it in compilings():
        compile_it()
    if mark := prepared_mark():
        with suppress(OSError):
            mark.touch()


def compilings() -> Iterator[Callable[[], object]]:
    """Between them, the examples use every kernel. Those that only add speed come last."""
    runs: dict[object, Run] = {}
    # In reverse, since a window that has just opened is compiling the first example by itself.
    for name in reversed(examples()):
        simulation = Simulation()
        finish(Shell(simulation, SilentHost()).doing(examples()[name].startup))
        runs[simulation.run.kernel_key] = simulation.run
    yield from (run.compile for run in runs.values())
    yield from (partial(r.program.worth, r, ()) for r in runs.values() if can_tally(r.program))
    yield from (partial(run.compile, several_at_once=True) for run in runs.values())
    yield from (
        partial(Pack(run, range(1), 1).train, 0) for run in runs.values() if Pack.suits(run)
    )
