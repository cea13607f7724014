"""Runs commands on a simulation, from the prompt or from files."""

import os
from collections.abc import Generator, Iterable
from pathlib import Path

from pdpsim.commands.table import Command, Quoted, resolve, split
from pdpsim.formats.files import as_path, file_errors, find, read_text
from pdpsim.formats.words import Words
from pdpsim.model.errors import PdpError, quoted
from pdpsim.simulation import Simulation
from pdpsim.simulation.training import Steps, Tick, finish

MAX_NESTING = 16
_ARGUMENTS = {
    "FILE": "a file's name",
    "NEWFILE": "a file's name",
    "X": "a number",
    "N": "a whole number",
}


class QuitRequest(Exception):
    """Raised by `quit`."""


class Host:
    """Where a shell's output goes, and who answers its questions. This one is a terminal."""

    guards_files = False
    """Whether command files are kept to their own folder, as they are in the window."""

    def say(self, text: str) -> None:
        print(text, flush=True)

    def show_screen(self, text: str) -> None:
        self.say(text.strip("\n"))

    def may_change(self, path: Path) -> bool:
        """Asked before a file that exists is written to."""
        return True

    def choose_rule(self, startup: Path, rules: list[str]) -> str:
        raise PdpError(f"this could be for {' or '.join(rules)}: say which rule to use", startup)


class Shell:
    introduces_examples = True

    def __init__(self, simulation: Simulation, host: Host | None = None) -> None:
        self.simulation = simulation
        self.host = host or Host()
        self.folder = Path.cwd()
        """Where typed file names start from."""
        self.also_look_in: list[Path] = []
        self.approved: set[Path] = set()
        """Files that a typed command may write to without asking."""
        self._written: set[Path] = set()
        """Those that the command file under way has written to, and may write to again."""
        self.words = Words([])
        """The words of the command that is being read."""
        self._files: list[Path] = []

    def say(self, text: str) -> None:
        self.host.say(text)

    def run(self, text: str) -> None:
        """Carry out one or more commands."""
        finish(self.running(text))

    def running(self, text: str) -> Steps[None]:
        self.simulation.journal.append(text)
        return self.reading(text.splitlines())

    def reading(self, lines: Iterable[str], name: Path | None = None) -> Steps[None]:
        try:
            unmarked = (line.removeprefix("\ufeff").rstrip("\x1a") for line in lines)
            yield from self._obeying(Words(unmarked, name, split), [])
        except UnicodeDecodeError as error:
            raise PdpError(f"expected text in {error.encoding}", name) from error

    def doing(self, path: Path, times: int = 1) -> Steps[None]:
        """Run a command file, as one undo step. If any of it fails, none of it counts."""
        outer, files = self._files, [*self._files, path.absolute()]
        if len(files) > MAX_NESTING:
            raise PdpError(
                f"do files are nested more than {MAX_NESTING} deep: does one run itself?"
            )
        lines = read_text(path).split("\n")
        if not outer:
            self._written = set()
        try:
            with self.simulation.as_one_step(f"run {path.name}"):
                for _ in range(times):
                    yield from self._obeying(Words(lines, path, split), files)
                    yield Tick()
        finally:
            self._files = outer

    def _obeying(self, words: Words, files: list[Path]) -> Steps[None]:
        with words.blamed():
            while (word := words.peek()) is not None:
                if word.startswith("#"):
                    words.skip_line()
                    continue
                # Set for each command, since typed commands can come between those of a file.
                self.words, self._files = words, files
                command = resolve(self.simulation.rule, words)
                result = command.handler(self, *self._arguments(command))
                if isinstance(result, Generator):
                    yield from result
                self._pass_on_remarks()
                if files:
                    yield Tick()

    def _pass_on_remarks(self) -> None:
        while self.simulation.remarks:
            self.say(self.simulation.remarks.popleft())

    @property
    def in_file(self) -> bool:
        return bool(self._files)

    @property
    def _line_goes_on(self) -> bool:
        """Whether there are more words on this line, before any # that stands alone."""
        word = self.words.peek() if self.words.more_on_line else None
        return word is not None and (word != "#" or isinstance(word, Quoted))

    def _arguments(self, command: Command) -> list[object]:
        arguments: list[object] = []
        for spec in command.usage.partition("|")[0].split():
            name = spec.strip("[].")
            what = f"{_ARGUMENTS.get(name, name)} ({command.synopsis})"
            if spec.endswith(("...", "...]")):
                first = [] if spec.startswith("[") else [self.words.take(what)]
                while self._line_goes_on:
                    first.append(self.words.take(what))
                arguments.append(first)
            elif spec.startswith("[") and not self._line_goes_on:
                arguments.append(None)
            elif name == "X":
                arguments.append(self.words.number(what))
            elif name == "N":
                arguments.append(self.words.integer(what))
            elif name == "FILE":
                arguments.append(self.existing(self.words.take(what)))
            elif name == "NEWFILE":
                arguments.append(self.writable(self.words.take(what)))
            else:
                arguments.append(self.words.take(what))
        return arguments

    def existing(self, name: str) -> Path:
        """The file that a command means to read. A command file's own folder comes first."""
        folders = [*(file.parent for file in self._files), self._home, *self.also_look_in]
        if self._files and self._target(name) in self._written:
            folders.insert(0, self._home)
        failures = []
        for folder in folders:
            try:
                return find(folder, name)
            except PdpError as error:
                failures.append(str(error))
        raise PdpError(failures[0])

    def writable(self, name: str) -> Path:
        """The file that a command means to write, once it is clear that it may."""
        path = self._target(name)
        with file_errors(Path(name), "written"):
            exists = path.exists()
        if self.host.guards_files and self._files:
            own_folder = self._files[0].resolve().parent
            if not path.is_relative_to(own_folder):
                raise PdpError(
                    f"a command file may write only under its own folder, and {quoted(name)} is "
                    f"outside {own_folder}"
                )
        allowed = self._written if self._files else self.approved
        if exists and path not in allowed and not self.host.may_change(path):
            raise PdpError(f"{path.name} was left as it is")
        allowed.add(path)
        return path

    def _target(self, name: str) -> Path:
        return Path(os.path.realpath(self._home / as_path(name)))

    @property
    def _home(self) -> Path:
        return self._files[0].parent if self._files and self.host.guards_files else self.folder
