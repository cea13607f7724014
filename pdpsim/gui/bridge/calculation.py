"""Work that only reads a snapshot, and so runs in a thread of its own and needs no locks."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from pdpsim.model.steps import Steps

T = TypeVar("T")
POLL_MS = 15
"""How often a widget looks for the answer."""
_SECONDS_AT_FULL_SPEED, _REST = 0.1, 9


class Calculation(Generic[T]):
    """It begins at once, and gives up as soon as `is_wanted` is false."""

    def __init__(self, steps: Steps[T], gives_way: Callable[[], bool] = lambda: False) -> None:
        """While it `gives_way`, a long one takes only a tenth of the time.

        Python runs one thread at a time, so training would otherwise wait for it.
        """
        self._gives_way = gives_way
        self.answer: Future[T] = Future()
        self.began, self.is_wanted = time.perf_counter(), True
        threading.Thread(target=self._work, args=[steps], name="calculation", daemon=True).start()

    def _work(self, steps: Steps[T]) -> None:
        try:
            while self.is_wanted:
                began = time.perf_counter()
                next(steps)
                now = time.perf_counter()
                if now - self.began > _SECONDS_AT_FULL_SPEED and self._gives_way():
                    time.sleep(min(0.2, _REST * (now - began)))
            self.answer.cancel()
        except StopIteration as stop:
            self.answer.set_result(stop.value)
        except Exception as error:
            self.answer.set_exception(error)
