"""The one thread that changes the simulation. It knows nothing of Qt."""

import logging
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

import platformdirs

from pdpsim.analysis.experiments.task import Task
from pdpsim.commands import Host, QuitRequest, Shell
from pdpsim.commands.shell import Trouble
from pdpsim.gui.bridge.panel_ids import PanelId, panel_in_link
from pdpsim.gui.bridge.warm_up import WarmUp
from pdpsim.model.errors import PdpError
from pdpsim.model.projections import Projection
from pdpsim.model.speed import Speed
from pdpsim.model.steps import Steps, Tick
from pdpsim.model.values import full_name
from pdpsim.programs import PROGRAMS
from pdpsim.programs.base.run import UNBOUNDED
from pdpsim.simulation import Simulation
from pdpsim.simulation.document import Document, Undoable
from pdpsim.simulation.snapshot import Snapshot

LOG_FILE = platformdirs.user_log_path("pdpsim") / "pdpsim.log"
CATCH_UP_SECONDS = 0.2
"""Training that drawing has held up takes longer steps, to make up at most this much time."""
WHOLE_EPOCHS_FROM = 20
"""Epochs a second. From here on, frames show the ends of epochs: single patterns would flicker."""
QUIET_SECONDS = 0.25
"""A job that is not training shows nothing for this long, so that opening does not flicker."""


class Activity(Enum):
    """WORKING is any job but training. WAITING is a pause in training, until the user goes on."""

    IDLE = "idle"
    WORKING = "working"
    TRAINING = "training"
    WAITING = "waiting"


MessageKind = Literal[
    "command",
    "output",
    "undoable",
    "trouble",
    "done",
    "error",
    "fault",
    "screen",
    "panel",
    "lesson",
    "quit",
    "experiment",
]
"""`undoable` reports a loss and offers Undo; `trouble` offers the diagnosis. `done` says that an
export or the like went well."""
_KINDS: dict[type, MessageKind] = {Undoable: "undoable", Trouble: "trouble"}


class Message(NamedTuple):
    kind: MessageKind
    text: str = ""
    panel: PanelId | None = None
    """The one to bring to the front, for the kind `panel`."""
    projection: Projection | None = None
    """One to select as it does."""
    task: Task[Any] | None = None
    """The one to show, for the kind `experiment`."""

    @property
    def is_bad(self) -> bool:
        return self.kind in ("error", "fault")


def fault_message(error: BaseException) -> Message:
    return Message(
        "fault",
        f"Something went wrong inside pdpsim ({type(error).__name__}: {error}). "
        f"You can still save your work. The details are in {LOG_FILE}.",
    )


class Question(NamedTuple):
    text: str
    answers: list[str]
    reply: "Future[str | None]"


@dataclass(eq=False)
class Request:
    """Something for the worker to do. `start` gives a generator, which is run step by step."""

    start: Callable[[Shell], Steps[None]]
    gesture: object = None
    """Requests with the same gesture are one undo step."""
    is_draft: bool = False
    """Whether it may be skipped if a later request of its gesture is already waiting."""
    may_be_long: bool = False
    """Whether Stop drops it if it has not begun. An edit that was sent is always made."""
    waits_its_turn: bool = False
    """Whether it lets training end first. That training then runs flat out."""
    succeeded: "Future[bool]" = field(default_factory=Future)


@dataclass
class _Job:
    """A request that has begun. `due` is when the chosen speed allows its next step."""

    request: Request
    steps: Steps[None]
    began: float = field(default_factory=time.perf_counter)
    activity: Activity = Activity.WORKING
    due: float = 0.0


class _AskedSpeed(NamedTuple):
    """What a `speed` command asked for. It goes with the model that its job leaves open."""

    speed: Speed
    model: object
    job: _Job


class Worker(Host):
    """Runs requests in order. One that arrives during training is run between two of its steps."""

    guards_files = True

    def __init__(self) -> None:
        self.shell = Shell(Simulation(), self)
        self.outbox: deque[Message | Question] = deque(maxlen=5000)
        """For the window, which empties it on a timer."""
        self.snapshot = Snapshot.of(self.shell.simulation)
        self.activity = Activity.IDLE
        self._own_speeds = {"epoch": Speed(100), "cycle": Speed(20)}
        """The user's, for models that learn and for those that settle."""
        self._asked: _AskedSpeed | None = None
        self.wants_snapshot = True
        """Set by the controller once it has taken the last one."""
        self.warm_up = WarmUp(self._guarded, on_done=lambda: self._inbox.put(self._publish))
        self._inbox: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._waiting: deque[Request] = deque()
        self._jobs: list[_Job] = []
        self._closing = False
        self.thread = threading.Thread(target=self._serve, name="simulation", daemon=True)
        self.thread.start()

    # These are for other threads.

    def submit(self, request: Request) -> None:
        self._inbox.put(lambda: self._accept(request))

    def stop(self) -> None:
        self._inbox.put(self._stop_jobs)

    def resume(self) -> None:
        """End the pause of `single`, or the wait that a slow speed asked for."""
        self._inbox.put(self._resume)

    def choose_speed(self, speed: Speed, document: Document) -> None:
        self._own_speeds[document.program.axis], self._asked = speed, None

    def speed_for(self, document: Document) -> Speed:
        """An example's speed does not outlast it: the next model runs at the user's own."""
        asked = self._asked
        is_asked = asked and asked.model is document.identity
        return asked.speed if asked and is_asked else self._own_speeds[document.program.axis]

    def close(self) -> None:
        self._closing = True
        self.stop()

    # What the shell needs of its host.

    def say(self, text: str) -> None:
        self.outbox.append(Message(_KINDS.get(type(text), "output"), text))

    def show_screen(self, text: str) -> None:
        self.outbox.append(Message("screen"))

    def show_panel(self, name: str, projection: Projection | None) -> None:
        panel = panel_in_link(name) or panel_in_link(full_name(name, get_args(PanelId), "a panel"))
        self.outbox.append(Message("panel", panel=panel, projection=projection))

    def open_lesson(self, path: Path) -> None:
        self.outbox.append(Message("lesson", str(path)))

    def set_speed(self, speed: Speed) -> None:
        self._asked = _AskedSpeed(speed, self.shell.simulation.document.identity, self._jobs[-1])
        self._pace(self._jobs[-1])  # Training may follow before the job next yields.
        for job in self._jobs:
            job.due = 0

    def show_experiment(self, task: Task[Any]) -> bool:
        self._publish()  # Its form shows the model, which the command before may have opened.
        self.outbox.append(Message("experiment", task=task))
        return True

    def may_change(self, path: Path) -> bool:
        text = f"{path.name} is already in {path.parent}. May it be changed?"
        return self._ask(text, ["Change it"]) is not None

    def may_replace_newer(self, path: Path) -> bool:
        text = (
            f"Other work has been saved in {path.name} since you opened it, perhaps from another "
            "window. Replace it with yours? To keep both, cancel and use Save project as."
        )
        return self._ask(text, ["Replace it"]) is not None

    def choose_rule(self, startup: Path, programs: list[str]) -> str:
        titles = [PROGRAMS[name].title for name in programs]
        if answer := self._ask(f"Which kind of model is {startup.name} for?", titles):
            return programs[titles.index(answer)]
        raise PdpError("not opened, since no rule was chosen", startup)

    def _ask(self, text: str, answers: list[str]) -> str | None:
        question = Question(text, answers, Future())
        self.outbox.append(question)
        while not self._closing:
            with suppress(TimeoutError):
                return question.reply.result(timeout=0.1)
        return None

    # The thread.

    def _serve(self) -> None:
        while not (self._closing and not self._jobs):
            try:
                self._inbox.get(timeout=self._seconds_idle())()
            except queue.Empty:
                if self._seconds_idle() == 0:
                    self._work()

    def _seconds_idle(self) -> float | None:
        """How long nothing is due; None for as long as no one asks."""
        if self._can_start():
            return 0
        if not self._jobs or self._jobs[-1].activity is Activity.WAITING:
            return None
        return max(0.0, self._jobs[-1].due - time.perf_counter())

    def _can_start(self) -> bool:
        if not (self._waiting and self._jobs):
            return bool(self._waiting)
        return self._jobs[-1].activity is not Activity.WORKING and not self._has_job_in_line

    @property
    def _has_job_in_line(self) -> bool:
        return bool(self._waiting) and self._waiting[0].waits_its_turn

    def _accept(self, request: Request) -> None:
        last = self._waiting[-1] if self._waiting else None
        if last and last.is_draft and last.gesture is request.gesture:
            self._waiting.pop().succeeded.set_result(False)
        self._waiting.append(request)

    def _resume(self) -> None:
        for job in self._jobs[-1:]:
            job.due = 0
            if job.activity is Activity.WAITING:
                job.activity = Activity.TRAINING

    def _stop_jobs(self) -> None:
        dropped = [request for request in self._waiting if request.may_be_long]
        self._waiting = deque(request for request in self._waiting if not request.may_be_long)
        while self._jobs:
            job = self._jobs.pop()
            self._guarded(job.steps.close)
            dropped.append(job.request)
        self._publish()
        for request in dropped:
            request.succeeded.set_result(False)

    def _work(self) -> None:
        """Take one step of the newest job, first starting a request if one can start."""
        if self._can_start():
            request = self._waiting.popleft()
            self._jobs.append(_Job(request, _deferred(request, self.shell)))
        job, simulation = self._jobs[-1], self.shell.simulation
        self._pace(job)
        simulation.editor.gesture = job.request.gesture
        ticks: list[Tick] = []
        now = time.perf_counter()
        succeeded = self._guarded(lambda: ticks.extend(islice(job.steps, 1)))
        rate = self._pace(job)  # The step may have changed the speed, or the model.
        if not ticks:
            self._jobs.pop()
            self._publish()
            job.request.succeeded.set_result(succeeded)
            return
        trained, wait = ticks[0]
        job.activity = (
            Activity.WAITING if wait else Activity.TRAINING if trained else Activity.WORKING
        )
        job.due = max(job.due or now, now - CATCH_UP_SECONDS) + trained / rate if rate else 0
        is_worth_seeing = trained or now - job.began > QUIET_SECONDS
        if wait or (is_worth_seeing and (self.wants_snapshot or job.due - now > 0.03)):
            self._publish()

    def _pace(self, job: _Job) -> float:
        """Size the steps of training for the speed. Gives patterns a second; 0 for flat out."""
        simulation = self.shell.simulation
        if (asked := self._asked) and asked.job is job:
            self._asked = asked._replace(model=simulation.document.identity)
        speed = self.speed_for(simulation.document)
        rate = 0 if self._has_job_in_line else speed.patterns_a_second(simulation.run.epoch_length)
        late = min(time.perf_counter() - job.due, CATCH_UP_SECONDS) if job.due else 0
        pace, length = max(1, int(rate * max(1 / 60, late))), max(1, simulation.run.epoch_length)
        if speed.unit == "epoch" and speed.rate >= WHOLE_EPOCHS_FROM:
            position = int(simulation.run.arrays.clock["position"][0])
            pace = max(1, pace // length) * length - position % length
        simulation.runner.pace = pace if rate else UNBOUNDED
        return rate

    def _guarded(self, work: Callable[[], object]) -> bool:
        """Whether it went well. Nothing may end this thread, or the user could no longer save."""
        try:
            work()
        except QuitRequest:
            self.outbox.append(Message("quit"))
        except PdpError as error:
            self.outbox.append(Message("error", str(error)))
            return False
        except Exception as error:
            logging.getLogger("pdpsim").exception("A command failed unexpectedly")
            self.outbox.append(fault_message(error))
            return False
        return True

    def _publish(self) -> None:
        """Leave a new snapshot for the window to find."""
        self._guarded(self._take_snapshot)
        self.activity = self._jobs[-1].activity if self._jobs else Activity.IDLE

    def _take_snapshot(self) -> None:
        simulation = self.shell.simulation
        self.wants_snapshot = False
        is_flat_out = not self.speed_for(simulation.document).rate and any(
            j.activity is Activity.TRAINING for j in self._jobs
        )
        compiled = self.warm_up.is_ready(simulation.run)
        self.snapshot = Snapshot.of(simulation, compiled=compiled, in_passing=is_flat_out)


def _deferred(request: Request, shell: Shell) -> Steps[None]:
    """So that even an error in starting a request comes from one of its steps."""
    yield from request.start(shell)
