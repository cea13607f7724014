"""An experiment of any kind under way: it runs in the background, and is kept in the notebook."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Generic, Literal, Protocol, TypeVar

from pdpsim.model.errors import counted
from pdpsim.model.notebook import Result
from pdpsim.model.report import Report
from pdpsim.model.steps import Steps
from pdpsim.model.table import Table
from pdpsim.simulation.editor import Editor
from pdpsim.simulation.results import with_result

Kind = Literal["ensemble", "study", "sweep", "tally", "partitions"]


class Job(Protocol):
    @property
    def done(self) -> int: ...

    @property
    def total(self) -> int: ...

    def running(self) -> Steps[None]: ...


J = TypeVar("J", bound=Job)


@dataclass(eq=False)
class Task(Generic[J]):
    kind: Kind
    words: Sequence[str]
    """Those that follow the kind in its command."""
    job: J
    report: Callable[[], Report]
    table: Callable[[], Table]
    method: tuple[str, ...]
    """The command first, and then the model, the settings and the seeds."""
    noun: str = "run"
    is_worth_keeping: bool = True
    _kept: int = 0
    _fault: Exception | None = None
    _stop: threading.Event = field(default_factory=threading.Event)
    _ended: threading.Event | None = None

    @property
    def is_running(self) -> bool:
        return self._ended is not None and not self._ended.is_set()

    @property
    def is_complete(self) -> bool:
        return self.job.done == self.job.total

    @property
    def has_unkept_runs(self) -> bool:
        return self.is_worth_keeping and self.job.done > self._kept

    @property
    def count(self) -> str:
        """Such as "30 of 200 runs"."""
        return f"{self.job.done:,} of {counted(self.job.total, self.noun)}"

    def start(self, then: Callable[[], object] = lambda: None) -> None:
        """Begin, or go on after a stop. `then` is called in the task's thread as it ends."""
        self._stop.clear()
        self._fault, self._ended = None, threading.Event()
        threading.Thread(target=self._work, args=[then, self._ended], name="task").start()

    def stop(self) -> None:
        """Ask it to end, which takes a moment."""
        self._stop.set()

    def wait(self, seconds: float | None = None) -> bool:
        """Wait for the end, or for this long. Gives whether it is still running."""
        return self._ended is not None and not self._ended.wait(seconds)

    def raise_fault(self) -> None:
        if self._fault:
            raise self._fault

    def keep(self, editor: Editor) -> str:
        """Write the runs so far into the notebook. Says what it had no room for, if anything."""
        if not self.has_unkept_runs:
            return ""
        self._kept = done = self.job.done
        result = Result(self.report(), self.method, None, done, done == self.job.total)
        notebook, remark = with_result(editor.document.notebook, result, self.table())
        editor.write(lambda _: notebook)
        return remark

    def _work(self, then: Callable[[], object], ended: threading.Event) -> None:
        try:
            with closing(self.job.running()) as steps:
                for _ in steps:
                    if self._stop.is_set() or not threading.main_thread().is_alive():
                        break
        except Exception as fault:  # It is raised again in whoever waits.
            self._fault = fault
        finally:
            then()
            ended.set()
