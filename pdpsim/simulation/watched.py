"""What the runner and the tester share: when a log or a watcher wants to see an update."""

from pdpsim.engine import points
from pdpsim.simulation.document import Document, HasDocument
from pdpsim.simulation.editor import Editor
from pdpsim.simulation.screen_log import ScreenLog

_PAUSES = {
    "update": points.CYCLE,
    "cycle": points.CYCLE,
    "ncycles": points.NCYCLES,
    "pattern": points.PATTERN,
    "epoch": points.EPOCH,
    "nepochs": points.BUDGET,
}
_SETTLING_PAUSES = {"update": points.PATTERN, "cycle": points.EPOCH}


class Watched(HasDocument):
    def __init__(self, editor: Editor, log: ScreenLog) -> None:
        self._editor, self._log = editor, log

    @property
    def document(self) -> Document:
        return self._editor.document

    @property
    def _is_watched(self) -> bool:
        return self._log.is_taking(self.document) or bool(self.run.settings["single"])

    def _pause(self) -> int:
        """The kernel stops for an update only when someone is there to see it."""
        if not self._is_watched:
            return points.BUDGET
        size = self.run.settings["stepsize"]
        if not self.program.learns:
            return _SETTLING_PAUSES.get(size, points.BUDGET)
        return max(points.CYCLE if self.program.phases > 1 else points.PATTERN, _PAUSES[size])
