"""Keeps unsaved work on the disk, so that neither a crash nor opening something else loses it."""

import logging
import uuid
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from pdpsim.gui.bridge.controller import Controller
from pdpsim.model.errors import PdpError
from pdpsim.simulation.document import Document
from pdpsim.simulation.project import save_project

AUTOSAVE_MS = 10_000
MOST_SET_ASIDE = 30
_STAMP = "%Y-%m-%d %H.%M.%S.%f"


class Recovery(QObject):
    """`live/` has a copy for each open window, locked while it runs. `aside/` has earlier work."""

    def __init__(self, controller: Controller, folder: Path) -> None:
        super().__init__(controller)
        self._controller, self._aside = controller, folder / "aside"
        self._live = folder / "live" / f"{uuid.uuid4().hex}.pdp"
        self._writer = ThreadPoolExecutor(1, "autosave")
        self._writing: Future[None] = self._writer.submit(lambda: None)
        self._document = controller.snapshot.document
        self._written: Document | None = None
        self._has_warned = False
        with suppress(OSError):  # The first write reports it.
            self._live.parent.mkdir(parents=True, exist_ok=True)
            self._aside.mkdir(exist_ok=True)
        self._lock = _lock_of(self._live)
        self._lock.tryLock(0)
        self.timer = QTimer(self, interval=AUTOSAVE_MS)
        self.timer.timeout.connect(self._autosave)
        self.timer.start()
        controller.changed.connect(self._follow)
        controller.worker.shell.simulation.editor.on_displaced = self._put_aside

    def rescue(self) -> Path | None:
        """Set aside what windows that crashed have left, and give the newest."""
        rescued = None
        with suppress(OSError):
            for path in sorted(self._live.parent.glob("*.pdp"), key=lambda p: p.stat().st_mtime):
                if (lock := _lock_of(path)).tryLock(0):
                    rescued = path.replace(self._name_aside("Left by a crash"))
                    lock.unlock()
        return rescued

    def set_aside(self) -> list[Path]:
        """The newest first."""
        return sorted(self._aside.glob("*.pdp"), reverse=True)

    def close(self) -> None:
        self.timer.stop()
        self._writer.shutdown()
        with suppress(OSError):
            self._live.unlink()
        self._lock.unlock()

    def _follow(self) -> None:
        self._document = self._controller.snapshot.document

    def _put_aside(self, document: Document) -> None:
        """Called in the worker's thread, so that even the last edit before an opening is kept."""
        self._writer.submit(self._write, self._name_aside(document.title), document)

    def _autosave(self) -> None:
        document = self._document
        if not self._writing.done():
            return
        if self._writing.exception() and not self._has_warned:
            self._has_warned = True
            self._controller.tell("error", f"Save your work yourself: {self._writing.exception()}")
        if document is self._written:
            return
        self._written = document
        if document.has_unsaved_work:
            self._writing = self._writer.submit(self._write, self._live, document)
        else:
            self._writer.submit(self._live.unlink, missing_ok=True)

    def _write(self, path: Path, document: Document) -> None:
        try:
            save_project(path, document)
        except PdpError as error:
            logging.getLogger("pdpsim").warning("No recovery copy: %s", error)
            raise PdpError(f"the copy that guards against a crash {error.message}") from error
        for old in self.set_aside()[MOST_SET_ASIDE:]:
            old.unlink(missing_ok=True)

    def _name_aside(self, title: str) -> Path:
        words = "".join(c if c.isalnum() or c in " ×" else " " for c in title)[:40].strip()
        stamp = datetime.now().strftime(_STAMP)[:-3]
        return self._aside / f"{stamp} {words}.pdp"


def described(path: Path, now: datetime) -> str:
    """Work that was set aside, as in "XOR, yesterday at 14:05"."""
    words = path.stem.split()
    try:
        then = datetime.strptime(" ".join(words[:2]), _STAMP)
    except ValueError:  # Someone has put a file of their own there.
        return path.stem
    date = f"{then.day} {then:%B}" + f" {then.year}" * (then.year != now.year)
    day = {0: "today", 1: "yesterday"}.get((now.date() - then.date()).days, date)
    return f"{' '.join(words[2:]) or 'Untitled'}, {day} at {then:%H:%M}"


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # A lock is stale only once its process has gone.
    return lock
