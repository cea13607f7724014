"""A class's projects as one table, for a teacher to mark."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pdpsim.analysis.lesson_work import earlier_text
from pdpsim.formats.files import check_writable, file_errors
from pdpsim.formats.table import SUFFIXES, write_table
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.notebook import LessonWork
from pdpsim.model.patterns import TRAINING
from pdpsim.model.steps import Steps, Tick, finish
from pdpsim.model.table import Table
from pdpsim.model.values import listing
from pdpsim.simulation.document import Document
from pdpsim.simulation.project import load_project
from pdpsim.simulation.scoring import scoring

USUAL_NAME = "marks.xlsx"


class Column(NamedTuple):
    title: str
    width: int = 14
    """In letters."""


FILE, NAME, PROBLEM = Column("file", 30), Column("name", 22), Column("problem", 24)
_WHO, _LESSONS, _MODEL, _SCORES, _KEPT = range(5)
"""The parts of the table, from left to right."""
_Cell = tuple[tuple[object, ...], Column, str | float]
"""A key that puts the columns in order, the column, and the value."""


class Marks:
    """A column is made for whatever any project has, and is empty for the others."""

    def __init__(self) -> None:
        self._places: dict[Column, tuple[object, ...]] = {
            column: (_WHO, k) for k, column in enumerate([FILE, NAME, PROBLEM])
        }
        self._rows: list[dict[Column, str | float]] = []

    def adding(self, path: Path, name: str) -> Steps[None]:
        row: dict[Column, str | float] = {FILE: name}
        self._rows.append(row)
        if path.is_dir():
            row[PROBLEM] = "there is no project (.pdp) in this folder"
            return
        try:
            document = load_project(path)
            row[NAME] = document.notebook.student
            self._enter(row, _notebook_cells(document))
            self._enter(row, (yield from _score_cells(document)))
        except PdpError as error:
            row[PROBLEM] = error.message
        except Exception as error:  # Not even a fault in pdpsim may cost the rest of the class.
            row[PROBLEM] = f"pdpsim failed on this project ({type(error).__name__}: {error})"

    def _enter(self, row: dict[Column, str | float], cells: Iterable[_Cell]) -> None:
        for place, column, value in cells:
            self._places.setdefault(column, place)
            row[column] = value

    @property
    def _columns(self) -> list[Column]:
        return sorted(self._places, key=self._places.__getitem__)

    def table(self) -> Table:
        columns = self._columns
        rows = [[row.get(column, "") for column in columns] for row in self._rows]
        return Table([column.title for column in columns], rows)

    def save(self, path: Path) -> str:
        """Gives a message that says how it went."""
        write_table(path, *self.table(), widths=[column.width for column in self._columns])
        said = f"Saved {path.name}, with {counted(len(self._rows), 'row')}."
        if faulty := sum(PROBLEM in row for row in self._rows):
            said += f" See the column called problem for {faulty:,} of them."
        return said


def marks(folder: str | Path, file: str | Path | None = None, *, overwrite: bool = False) -> Table:
    """A row for each project in a folder and its subfolders. With `file`, it is also saved."""
    if file is not None:
        check_target(Path(file), overwrite=overwrite)
    found = finish(marking(Path(folder)))
    if file is not None:
        found.save(Path(file))
    return found.table()


def check_target(path: Path, *, overwrite: bool) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise PdpError(f"expected a name that ends in {listing(SUFFIXES, 'or')}", path)
    check_writable(path)
    if path.exists() and not overwrite:
        raise PdpError(
            "this file is already there, and may hold your own marks. Give another name, or "
            "ask to overwrite it",
            path,
        )


def marking(folder: Path) -> Steps[Marks]:
    found = Marks()
    for path in handed_in(folder):
        yield from found.adding(path, path.relative_to(folder).as_posix())
        yield Tick()
    return found


def handed_in(folder: Path) -> list[Path]:
    """The projects; and the subfolders with none, whose students must not go unnoticed."""

    def is_wanted(path: Path) -> bool:  # A Mac adds hidden twins of files to a zip archive.
        return not any(p.startswith((".", "__MACOSX")) for p in path.relative_to(folder).parts)

    with file_errors(folder.absolute(), "read"):
        if not folder.is_dir():
            raise PdpError("expected a folder of projects. If you have a zip file, unpack it first")
        paths = filter(is_wanted, folder.rglob("*"))
        projects = [p for p in paths if p.suffix.lower() == ".pdp" and p.is_file()]
        if not projects:
            raise PdpError("there are no projects (.pdp) in this folder or its subfolders")
        used = {path.relative_to(folder).parts[0] for path in projects}
        empty = [p for p in folder.iterdir() if p.is_dir() and is_wanted(p) and p.name not in used]
    return sorted([*projects, *empty], key=lambda path: str(path).casefold())


def _notebook_cells(document: Document) -> Iterator[_Cell]:
    notebook, run = document.notebook, document.run
    for work in notebook.lessons:
        for place, column, value in _lesson_cells(work):
            yield (_LESSONS, work.file_name, work.title, *place), column, value
    if run.network.n_units:
        yield (_MODEL, 0), Column("model", 22), document.title
        yield (_MODEL, 1), Column("rule"), run.program.title
        yield (_MODEL, 2), Column("epochs or cycles"), run.epoch
    yield (_KEPT, 0), Column("pinned figures"), len(notebook.pins)
    yield (_KEPT, 1), Column("experiment results"), len(notebook.results)


def _lesson_cells(work: LessonWork) -> Iterator[_Cell]:
    goals = Counter(goal.how for step in work.steps for goal in step.goals)
    yield (0, 0), Column(f"{work.title}: steps done (of {len(work.steps)})", 18), work.steps_done
    yield (0, 1), Column(f"{work.title}: goals met unaided", 18), goals["met"]
    yield (0, 2), Column(f"{work.title}: goals shown", 18), goals["shown"]
    asked = Counter[str]()
    for s, step in enumerate(work.steps, 1):
        for a, answer in enumerate(step.answers):
            title = f"{work.title}, {step.title}. {answer.kind}: {answer.question}"
            asked[title] += 1
            title += f" ({asked[title]})" * (asked[title] > 1)
            if (first := earlier_text(answer)) is not None:
                yield (
                    (s, a, 0),
                    Column(f"{title} (before seeing the outcome)", 45),
                    first.strip() or "(no answer)",
                )
            yield (s, a, 1), Column(title, 45), answer.text


def _score_cells(document: Document) -> Steps[list[_Cell]]:
    """The saved weights are tested here, so no score in the file is taken on trust."""
    cells: list[_Cell] = []
    for name, score in (yield from scoring(document.run)).items():
        values = {"right": score.right, "patterns": score.patterns, "tss": score.tss}
        for k, (what, value) in enumerate(values.items()):
            cells.append(((_SCORES, name != TRAINING, name, k), Column(f"{name}: {what}"), value))
    return cells
