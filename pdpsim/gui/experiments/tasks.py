"""Runs an experiment that a window has set up, and has the worker keep its results."""

from collections.abc import Callable
from typing import Any

from pdpsim.analysis.experiments.task import J, Task
from pdpsim.commands import Shell
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Request
from pdpsim.model.errors import PdpError
from pdpsim.model.steps import Steps
from pdpsim.simulation import Simulation


def set_up(
    controller: Controller,
    make: Callable[[Simulation], Task[J]],
    begin: Callable[[Task[J]], None],
    refuse: Callable[[PdpError], None],
) -> None:
    """The worker makes the task, so that it has the model with every edit that was sent."""

    def attempt(shell: Shell) -> Task[J] | PdpError:
        try:
            return make(shell.simulation)
        except PdpError as error:
            return error

    controller.call(
        attempt, lambda made: refuse(made) if isinstance(made, PdpError) else begin(made)
    )


def start(controller: Controller, task: Task[Any]) -> None:
    task.start(then=lambda: keep(controller, task))


def keep(controller: Controller, task: Task[Any]) -> None:
    """Any thread may call this."""

    def keeping(shell: Shell) -> Steps[None]:
        if remark := task.keep(shell.simulation.editor):
            shell.say(remark)
        yield from ()

    if task.has_unkept_runs:
        controller.worker.submit(Request(keeping))
