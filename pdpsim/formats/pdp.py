"""Project files (.pdp): a zip archive of `project.json` and raw little-endian arrays.

Nothing in one is ever executed. docs/files.md describes the layout.
"""

import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Annotated, Literal, Self

import msgspec
import numpy as np
from numpy.typing import DTypeLike

from pdpsim.formats.files import file_errors, replacing
from pdpsim.formats.migrations import MIGRATIONS
from pdpsim.model.arrays import Array
from pdpsim.model.encoding import Encoding
from pdpsim.model.errors import PdpError
from pdpsim.model.groups import Group
from pdpsim.model.limits import (
    MAX_MAGNITUDE,
    MAX_PICTURE_SIDE,
    MAX_PINS,
    MAX_PROJECT_BYTES,
    MAX_PROJECT_HEADER_BYTES,
    check_limit,
)
from pdpsim.model.measures import Score
from pdpsim.model.negatives import Negatives
from pdpsim.model.network import Constraint
from pdpsim.model.notebook import Bookmark, LessonPlace, LessonWork
from pdpsim.model.parameters import Value
from pdpsim.model.template import Template
from pdpsim.model.views import Views

VERSION = 2
_FORMAT = "pdpsim project"
_PIECE_BYTES = 2**20
_METHODS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}
_HEADER = "project.json"

Count = Annotated[int, msgspec.Meta(ge=0, le=2**61)]
Style = Annotated[int, msgspec.Meta(ge=0, le=10_000)]
PerCent = Annotated[float, msgspec.Meta(ge=0, le=100)]


class _Stamp(msgspec.Struct):
    format: str
    version: int


class NetworkHeader(msgspec.Struct):
    groups: tuple[Group, ...]
    names: tuple[str, ...]
    constraints: tuple[Constraint, ...]
    own_rates: dict[Count, Annotated[float, msgspec.Meta(ge=0, le=1e6)]]
    encoding: Encoding | None = None
    positions: tuple[tuple[PerCent, PerCent] | None, ...] = ()
    layers_unknown: bool = False
    """Whether the hidden group has still to be divided into layers, as after format 1."""
    sigmas: tuple[Annotated[float, msgspec.Meta(ge=0, le=MAX_MAGNITUDE)], ...] = ()
    lists_biases: bool = True
    is_one_way: bool = False


class PatternsHeader(msgspec.Struct):
    names: tuple[str, ...]
    labels: dict[str, list[str]]
    negatives: Negatives
    stage: tuple[str, ...]
    rows_of: Count | None = None
    """The number of a set that has the same names, labels, inputs and targets."""


class MarkHeader(msgspec.Struct):
    """The run as it was at an earlier epoch."""

    network: NetworkHeader | Count
    patterns: PatternsHeader | Count
    """A number means one that has come before: 0 is the present run's, 1 the next, and so on."""
    settings: dict[str, Value]
    numbers: dict[str, int | float]
    test_random: Annotated[int, msgspec.Meta(ge=0)]
    stale: bool
    follows_change: bool


class SampleHeader(msgspec.Struct):
    epoch: Count
    pattern_errors: list[float | None] | None
    scores: dict[str, Score]


class CurveHeader(msgspec.Struct):
    start: Count
    length: Count
    stride: Annotated[int, msgspec.Meta(ge=1, le=2**53)]
    samples: list[SampleHeader]
    traits: dict[str, str] = {}


class LineHeader(msgspec.Struct):
    label: str
    points: Count
    colour: Style
    published: bool
    has_band: bool
    dash: Style


class PlotHeader(msgspec.Struct, tag="plot"):
    title: str
    x_label: str
    y_label: str
    lines: tuple[LineHeader, ...]
    kind: Literal["steps", "line", "line+points"]
    log_x: bool
    log_y: bool
    top: Annotated[float, msgspec.Meta(gt=0, le=MAX_MAGNITUDE)] | None
    marks: tuple[tuple[Annotated[float, msgspec.Meta(ge=0, le=MAX_MAGNITUDE)], str], ...]
    whole_x: bool


class SheetHeader(msgspec.Struct, tag="table"):
    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class ResultHeader(msgspec.Struct):
    title: str
    parts: tuple[str | SheetHeader | PlotHeader, ...]
    caption: str
    method: tuple[str, ...]
    runs: Count
    is_complete: bool
    columns: tuple[str, ...]
    """Of the table of runs. None at all if that was not kept."""
    rows: tuple[tuple[str | int | float, ...], ...]


class PinHeader(msgspec.Struct):
    title: str
    caption: str
    method: tuple[str, ...]
    size: Annotated[int, msgspec.Meta(ge=0, le=4 * MAX_PICTURE_SIDE**2)]
    """Of its PNG file, in bytes."""


class NotebookHeader(msgspec.Struct):
    student: str = ""
    lessons: tuple[LessonWork, ...] = ()
    bookmark: Bookmark | None = None
    results: tuple[ResultHeader, ...] = ()
    pins: Annotated[tuple[PinHeader, ...], msgspec.Meta(max_length=MAX_PINS)] = ()


class Header(msgspec.Struct, kw_only=True):
    format: str = _FORMAT
    version: int = VERSION
    title: str
    rule: str
    settings: dict[str, dict[str, Value]]
    """By rule."""
    network: NetworkHeader
    pattern_names: tuple[str, ...]
    labels: dict[str, list[str]] = {}
    negatives: Negatives
    stage: tuple[str, ...] = ()
    stale: bool
    """Whether the activations have still to follow an edit."""
    template: Template | None
    numbers: dict[str, int | float]
    """The run's counters, statistics and random state."""
    test_random: Annotated[int, msgspec.Meta(ge=0)]
    curves: list[CurveHeader]
    """Earlier curves, then the present one."""
    changes: tuple[tuple[Count, str], ...] = ()
    lesson_place: LessonPlace | None = None
    views: Views = Views()
    marks: list[MarkHeader] = []
    journal: list[str]
    inherited_journal: tuple[str, ...] = ()
    notebook: NotebookHeader = msgspec.field(default_factory=NotebookHeader)


class Archive:
    """A project that is being read."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._folder = archive, ""
        self._members = {member.filename: member for member in archive.infolist()}
        total = sum(member.file_size for member in archive.infolist())
        check_limit(total, MAX_PROJECT_BYTES, "unpacked bytes")
        methods = {member.compress_type for member in archive.infolist()}
        expect(methods <= _METHODS, "it is compressed in another way")
        check_limit(archive.getinfo(_HEADER).file_size, MAX_PROJECT_HEADER_BYTES, "header bytes")
        text = self._read(_HEADER)
        stamp = msgspec.json.decode(text, type=_Stamp)
        expect(stamp.format == _FORMAT and stamp.version >= 1, "it is not marked as a project")
        if (version := stamp.version) > VERSION:
            raise PdpError(
                f"this project is from a newer pdpsim (format {version}; this one reads up to "
                f"{VERSION}): update pdpsim to open it"
            )
        fields = msgspec.json.decode(text)
        for migrate in MIGRATIONS[version - 1 :]:
            fields, self._members = migrate(fields, self._members, self._read)
        self.header = msgspec.convert(fields, Header, str_keys=True)

    def within(self, folder: str) -> Self:
        """The same archive, in which names start from this folder."""
        inner = copy(self)
        inner._folder = folder
        return inner

    def __contains__(self, name: str) -> bool:
        return self._folder + name in self._members

    def array(self, name: str, dtype: DTypeLike, *shape: int) -> Array:
        """The caller knows the size from the header, so nothing larger is ever unpacked."""
        stored = np.dtype(np.uint8 if dtype == np.bool_ else dtype).newbyteorder("<")
        name = self._folder + name
        size = self._members[name].file_size
        expect(size == stored.itemsize * math.prod(shape), f"{name} has the wrong size")
        data = np.empty(size, np.uint8)
        with self._archive.open(self._members[name]) as member:
            for piece in _pieces(data):
                piece[:] = member.read(len(piece))  # It refuses bytes of another length.
        return data.view(stored).reshape(shape).astype(dtype, copy=False)

    def integers(self, name: str) -> Array:
        """A list of any length."""
        return self.array(name, np.int64, self._members[self._folder + name].file_size // 8)

    def _read(self, name: str) -> bytes:
        with self._archive.open(self._members[name]) as member:
            return member.read(self._members[name].file_size)


def expect(holds: object, fault: str) -> None:
    if not holds:
        raise PdpError(f"this project is damaged: {fault}")


@contextmanager
def reading(path: Path) -> Iterator[Archive]:
    with file_errors(path, "read"):
        try:
            with zipfile.ZipFile(path) as archive:
                yield Archive(archive)
        # zipfile reports damage in all these ways; a missing member is a KeyError.
        except (
            zipfile.BadZipFile,
            zlib.error,
            msgspec.MsgspecError,
            EOFError,
            KeyError,
            NotImplementedError,
            OverflowError,
            RuntimeError,
            TypeError,
            ValueError,
        ) as error:
            raise PdpError(f"this is not a pdpsim project, or it is damaged: {error}") from error


def write(path: Path, header: Header, arrays: Mapping[str, Array]) -> None:
    text = msgspec.json.encode(header)
    # A project that could not be opened again must not replace one that can.
    check_limit(len(text), MAX_PROJECT_HEADER_BYTES, "header bytes")
    total = len(text) + sum(array.nbytes for array in arrays.values())
    check_limit(total, MAX_PROJECT_BYTES, "unpacked bytes")
    with (
        replacing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(_HEADER, text)
        for name, array in arrays.items():
            stored = array.astype(array.dtype.newbyteorder("<"), copy=False)
            with archive.open(name, "w", force_zip64=stored.nbytes > 2**30) as member:
                member.writelines(_pieces(stored.ravel().view(np.uint8)))


def _pieces(data: Array) -> Iterator[memoryview]:
    """Piece by piece, a large array is never in memory twice, and does not hold up the window."""
    return (data[k : k + _PIECE_BYTES].data for k in range(0, len(data), _PIECE_BYTES))
