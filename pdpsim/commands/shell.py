"""Runs commands on a simulation, from the prompt or from files."""

import re
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from pdpsim.analysis.experiments.task import Task
from pdpsim.commands.table import Argument, Command, Quoted, arguments_of, quote, resolve, split
from pdpsim.formats.files import as_path, file_errors, find, read_text, real_path
from pdpsim.formats.words import Words
from pdpsim.model.errors import PdpError, quoted
from pdpsim.model.projections import Projection
from pdpsim.model.speed import Speed
from pdpsim.model.steps import Steps, Tick, finish
from pdpsim.simulation import Simulation
from pdpsim.simulation.document import Caution, Undoable

MAX_NESTING = 16
_KINDS = {
    "file": "a file's name",
    "newfile": "a file's name",
    "number": "a number",
    "int": "a whole number",
}


class QuitRequest(Exception):
    """Raised by `quit`."""


class Trouble(str):
    """A message about a run that the diagnosis can explain. The window offers it."""


class Host:
    """Where a shell's output goes, and who answers its questions. This one is a terminal."""

    guards_files = False
    """Whether command files are kept to their own folder, as they are in the window."""

    def say(self, text: str) -> None:
        print(text, flush=True)

    def show_screen(self, text: str) -> None:
        self.say(text.strip("\n"))

    def show_panel(self, name: str, projection: Projection | None) -> None:
        """Only the window has panels."""

    def open_lesson(self, path: Path) -> None:
        raise PdpError("a lesson needs the window", path)

    def set_speed(self, speed: Speed) -> None:
        """Only the window slows training down to be watched."""

    def show_experiment(self, task: Task[Any]) -> bool:
        """Show one that has just begun in a window of its own. False if there are no windows."""
        return False

    def may_change(self, path: Path) -> bool:
        """Asked before a file that exists is written to."""
        return True

    def may_replace_newer(self, path: Path) -> bool:
        """Asked before a project is saved over work that was saved there by someone else."""
        return False

    def choose_rule(self, startup: Path, programs: list[str]) -> str:
        raise PdpError(f"this could be for {' or '.join(programs)}: say which rule to use", startup)


class SilentHost(Host):
    def say(self, text: str) -> None:
        pass


class Shell:
    introduces_examples = True
    opens_notebooks = True
    """Whether a project that is opened brings its notebook in the place of the present one."""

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
        return self.reading(text.splitlines(), journaled=True)

    def reading(
        self, lines: Iterable[str], name: Path | None = None, *, journaled: bool = False
    ) -> Steps[None]:
        unmarked = (line.removeprefix("\ufeff").rstrip("\x1a") for line in lines)
        yield from self._running_commands(Words(unmarked, name, split), [], journaled)

    def starting_up(self, path: Path) -> Steps[None]:
        """Run a start-up file, after reading what the program looks for beside it."""
        for name, reader in self.simulation.program.companions.items():
            try:
                companion = find(path.absolute().parent, name)
            except PdpError:
                continue
            yield from self.reading([f"{reader} {quote(companion)}"])
        yield from self.doing(path)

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
            ends_file = [QuitRequest] if self.host.guards_files else []
            with self.simulation.as_one_step(f"run {path.name}"), suppress(*ends_file):
                for _ in range(times):
                    yield from self._running_commands(Words(lines, path, split), files)
                    yield Tick()
        finally:
            self._files = outer

    def _running_commands(
        self, words: Words, files: list[Path], journaled: bool = False
    ) -> Steps[None]:
        offers: list[str] = []
        with words.blamed():
            while (word := words.peek()) is not None:
                if word.startswith("#"):
                    words.skip_line()
                    continue
                # Set for each command, since typed commands can come between those of a file.
                self.words, self._files = words, files
                words.taken = []
                command = resolve(self.simulation.program, words)
                yield from self._carrying_out(command, words, journaled and command.journaled)
                offers = self._still_on_offer(offers) + self._pass_on_remarks()
                if files:
                    yield Tick()
        if offers:  # After any later command, Undo would take back something else.
            self.say(Undoable(" ".join(offers)))

    def _carrying_out(self, command: Command, words: Words, journaled: bool) -> Steps[None]:
        """It enters the journal once it has worked or, if it trains, once training has begun."""
        before_bar = arguments_of(command.usage.partition("|")[0])
        result = command.handler(self, *[self._argument(each, command) for each in before_bar])
        with closing(result if isinstance(result, Generator) else _no_steps()) as steps:
            for tick in steps:
                if journaled and tick.trained and not self._files:
                    journaled = False
                    self.simulation.note_command(_journal_entry(command, words.taken or []))
                yield tick
        if journaled:
            self.simulation.note_command(_journal_entry(command, words.taken or []))

    def _still_on_offer(self, offers: list[str]) -> list[str]:
        """A caution outlives the next command, and so does its Undo if both are one step."""
        cautions: list[str] = [offer for offer in offers if isinstance(offer, Caution)]
        if self.simulation.editor.is_in_a_step:
            return cautions
        for caution in cautions:
            self.say(str(caution))
        return []

    def _pass_on_remarks(self) -> list[str]:
        """Say them, but for the offers of Undo, which are given back."""
        remarks = list(self.simulation.remarks)
        self.simulation.remarks.clear()
        for remark in remarks:
            if not isinstance(remark, Undoable):
                self.say(remark)
        return [remark for remark in remarks if isinstance(remark, Undoable)]

    @property
    def in_file(self) -> bool:
        return bool(self._files)

    @property
    def _line_goes_on(self) -> bool:
        """Whether there are more words on this line, before any # that stands alone."""
        word = self.words.peek() if self.words.more_on_line else None
        return word is not None and (word != "#" or isinstance(word, Quoted))

    def _argument(self, argument: Argument, command: Command) -> object:
        name, kind, words = argument.name, argument.kind, self.words
        expected = _KINDS.get(kind, name)
        if kind != name.lower() and kind in _KINDS:
            expected += f" for {name}"
        what = f"{expected} ({command.synopsis})"
        if argument.takes_rest:
            rest = [] if argument.is_optional else [words.take(what)]
            while self._line_goes_on:
                rest.append(words.take(what))
            return rest
        if argument.is_optional and not self._line_goes_on:
            return None
        match kind:
            case "number":
                return words.number(what)
            case "int":
                return words.integer(what)
            case "file":
                return self.existing(words.take(what))
            case "newfile":
                return self.writable(words.take(what))
        return words.take(what)

    def existing(self, name: str) -> Path:
        """The file that a command means to read. A command file's own folder comes first."""
        folders = [*(file.parent for file in self._files), self._home, *self.also_look_in]
        if self._files and self.target(name) in self._written:
            folders.insert(0, self._home)
        failures = []
        for folder in folders:
            try:
                return find(folder, name)
            except PdpError as error:
                failures.append(str(error))
        raise PdpError(failures[0])

    def writable(self, name: str, *, is_own: bool = False) -> Path:
        """The file that a command means to write, once it is clear that it may.

        A typed command may write to the model's own file without asking.
        """
        path = self.target(name)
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
        is_allowed = path in allowed or (is_own and not self._files)
        if exists and not is_allowed and not self.host.may_change(path):
            raise PdpError(f"{path.name} was left as it is")
        allowed.add(path)
        return path

    def target(self, name: str) -> Path:
        return real_path(self._home / as_path(name))

    @property
    def _home(self) -> Path:
        return self._files[0].parent if self._files and self.host.guards_files else self.folder


def _no_steps() -> Steps[None]:
    yield from ()


def _journal_entry(command: Command, words: list[str]) -> str:
    """The command without folders or pasted cells, which are nobody else's business."""
    name, arguments = words[: len(command.path)], words[len(command.path) :]
    kinds = [argument.kind for argument in arguments_of(command.usage)]
    if kinds[:1] == ["text"]:
        arguments[0] = "..."
    elif "file" in kinds or "newfile" in kinds:
        arguments = [w if re.match(r"\w+=", w) else as_path(w).name for w in arguments]
    return " ".join(map(quote, [*name, *arguments]))
