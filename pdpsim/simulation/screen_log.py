"""The 1988 log: a line from the template at each update of the screen. It only looks on."""

from pathlib import Path

from pdpsim.formats.files import append_text
from pdpsim.simulation import screen
from pdpsim.simulation.document import Document


class ScreenLog:
    def __init__(self) -> None:
        self.file: Path | None = None
        self.is_cleared = False
        """Whether `clear` has blanked the screen since its last update."""
        self._lines: list[str] = []

    def open(self, file: str | Path | None) -> None:
        """Append to this file from now on; None closes the log."""
        if file is not None:
            append_text(Path(file), "")
        self._write()
        self.file = None if file is None else Path(file).absolute()

    def is_taking(self, document: Document) -> bool:
        """Whether an update would add a line."""
        template = document.template
        return bool(self.file and template and screen.logged_items(template, document.run))

    def note_update(self, document: Document) -> None:
        self.is_cleared = False
        if self.file and document.template:
            self._lines.append(screen.log_line(document.template, document.run))
            if len(self._lines) >= 256:
                self._write()

    def end_updates(self) -> None:
        """After a command that updates the screen."""
        self.is_cleared = False
        self._write()

    def update(self, document: Document) -> None:
        self.note_update(document)
        self.end_updates()

    def _write(self) -> None:
        text, self._lines = "".join(self._lines), []
        if self.file and text:
            append_text(self.file, text)
