"""What the commands that run an experiment share."""

from collections.abc import Callable, Sequence
from typing import Any

from pdpsim.analysis.experiments.factors import Levels, parse_levels
from pdpsim.analysis.experiments.task import Kind, Task
from pdpsim.commands.shell import Shell
from pdpsim.commands.table import quote
from pdpsim.model.errors import PdpError
from pdpsim.model.steps import Steps, Tick
from pdpsim.model.values import to_integer

_SECONDS_PER_STEP = 0.02


def levels_and_seed(words: list[str]) -> tuple[Levels, int | None]:
    """What words such as `lrate=.2,.5 seed=3` compare, and the first seed if they give one."""
    levels = parse_levels(words)
    seed = to_integer(",".join(levels.pop("seed")), "a first seed") if "seed" in levels else None
    return levels, seed


def method_of(kind: Kind, words: Sequence[str], *lines: str) -> tuple[str, ...]:
    return f"Command: {' '.join(map(quote, [kind, *words]))}", *lines


def seeds_line(first: int, count: int) -> str:
    return f"Seeds: {first} to {first + count - 1}" if count > 1 else f"Seed: {first}"


def carrying_out(
    shell: Shell, task: Task[Any], printed: Callable[[], object] | None = None
) -> Steps[None]:
    """Run it to its end, and keep the results. It is an error if it is stopped from its window.

    A host with no window for it prints the report, or else what `printed` gives.
    """
    task.start()
    has_window = False
    try:
        has_window = shell.host.show_experiment(task)
        while task.wait(_SECONDS_PER_STEP):
            yield Tick()
    finally:
        task.stop()
        task.wait()
        if (remark := task.keep(shell.simulation.editor)) and has_window:
            shell.say(remark)
    task.raise_fault()
    if not task.is_complete:
        raise PdpError(f"the experiment was stopped after {task.count}")
    if not has_window:
        shell.say(str((printed or task.report)()))
    elif not remark:
        shell.say(f"Done: {task.count}. The results are in their own window and in the notebook.")
