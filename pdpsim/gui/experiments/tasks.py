"""Runs an experiment that a window has set up, and has the worker keep its results."""

from typing import Any

from pdpsim.analysis.experiments.task import Task
from pdpsim.commands import Shell
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.worker import Request
from pdpsim.model.steps import Steps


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
