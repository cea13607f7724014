"""Compiles a kernel in the background, so that neither the window nor edits wait for it."""

import gc
import threading
from collections.abc import Callable

from pdpsim.programs.base.run import Run

_compiled: set[object] = set()


class WarmUp:
    def __init__(
        self, guarded: Callable[[Callable[[], object]], bool], on_done: Callable[[], None]
    ) -> None:
        """`guarded` runs a function, reports any fault in it, and says whether it went well."""
        self._guarded, self._on_done = guarded, on_done
        self.threads: dict[object, threading.Thread] = {}

    def is_ready(self, run: Run) -> bool:
        """Whether this run's kernel is compiled. If not, compiling begins."""
        key = run.kernel_key
        if key in _compiled or not run.network.n_units:
            return True
        if key not in self.threads:
            thread = threading.Thread(target=self._compile, args=[run.copy()], daemon=True)
            self.threads[key] = thread
            thread.start()
        return False

    def _compile(self, run: Run) -> None:
        if self._guarded(run.compile):
            _compiled.add(run.kernel_key)
            # The libraries' objects are here to stay. Searching them for garbage, as Python would
            # every so often, stalls the window for over a tenth of a second.
            gc.freeze()
        self._on_done()
