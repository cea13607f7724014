"""Work that only reads a snapshot, and so runs in a thread of its own and needs no locks."""

import threading
import time
from concurrent.futures import Future
from typing import Generic, TypeVar

from pdpsim.model.steps import Steps

T = TypeVar("T")
POLL_MS = 15
"""How often a widget looks for the answer."""


class Calculation(Generic[T]):
    """It begins at once, and gives up as soon as `is_wanted` is false."""

    def __init__(self, steps: Steps[T]) -> None:
        self.answer: Future[T] = Future()
        self.began, self.is_wanted = time.perf_counter(), True
        threading.Thread(target=self._work, args=[steps], name="calculation", daemon=True).start()

    def _work(self, steps: Steps[T]) -> None:
        try:
            while self.is_wanted:
                next(steps)
            self.answer.cancel()
        except StopIteration as stop:
            self.answer.set_result(stop.value)
        except Exception as error:
            self.answer.set_exception(error)
