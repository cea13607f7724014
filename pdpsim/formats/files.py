"""Finding, reading and safely writing files."""

import os
import re
import shutil
import sys
import unicodedata
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bs4.dammit import UnicodeDammit

from pdpsim.model.errors import PdpError, blame, quoted
from pdpsim.model.limits import MAX_FILE_BYTES, check_limit

IS_WINDOWS = sys.platform == "win32"
_PROCESS = uuid.uuid4().hex[:8]
_NOT_FOR_WINDOWS = re.compile(r'(con|prn|aux|nul|com[1-9]|lpt[1-9]) *(\..*)?|.*[<>:"|?*].*', re.I)


@contextmanager
def file_errors(path: Path, doing: str) -> Iterator[None]:
    """Report the system's complaints as the user's errors, and name the file in all of them."""
    with blame(path):
        try:
            yield
        except OSError as error:
            why = error.strerror or str(error)
            # Windows locks a file that another program has open, and only says "Access denied".
            if IS_WINDOWS and isinstance(error, PermissionError) and os.path.isfile(path):  # noqa: PTH113
                why = "another program, such as Excel, may have it open. Close it there first"
            raise PdpError(f"could not be {doing}: {why}") from error
        except MemoryError as error:
            raise PdpError(f"could not be {doing}: there is not enough memory") from error


def as_path(name: str | Path) -> Path:
    """A name as a command gives it. DOS wrote paths with backslashes."""
    if "\0" in str(name):
        raise PdpError("a file's name cannot hold a null character")
    return Path(os.path.expanduser(str(name).replace("\\", "/")))  # noqa: PTH111


def real_path(path: str | Path) -> Path:
    """Where a file that is to be written will really be, without any links."""
    if IS_WINDOWS and _NOT_FOR_WINDOWS.fullmatch(name := Path(path).name):
        raise PdpError(f"Windows does not allow {quoted(name)} as a file's name: choose another")
    return Path(os.path.realpath(path))


def _folded(name: str) -> str:
    """Macs keep an accent apart from its letter, and other systems do not."""
    return unicodedata.normalize("NFC", name).lower()


def find(folder: Path, name: str | Path) -> Path:
    """The file that a name means. DOS ignored letter case."""
    with file_errors(Path(name), "read"):
        found = folder
        for part in as_path(name).parts:
            if not (found / part).exists() and found.is_dir():
                alike = sorted(p.name for p in found.iterdir() if _folded(p.name) == _folded(part))
                part = alike[0] if alike else part
            found /= part
        if not found.is_file():
            problem = "is not a file" if found.exists() else "there is no such file"
            raise PdpError(f"{problem} in {found.absolute().parent}")
        return found


def existing(name: str | Path) -> Path:
    """The file that a name means in the working folder."""
    return find(Path(), name)


def read_bytes(path: Path) -> bytes:
    with file_errors(path, "read"):
        check_limit(path.stat().st_size, MAX_FILE_BYTES, "bytes")
        return path.read_bytes()


def read_text(path: Path) -> str:
    """A file's text, with Unix line ends and without DOS's closing Ctrl-Z."""
    return text_of(read_bytes(path), path)


def lines_of(stream: BinaryIO, name: Path) -> Iterator[str]:
    """Read as a file is. From a pipe or a keyboard, each line is given as soon as it comes."""
    for data in [stream.read()] if stream.seekable() else stream:
        yield from text_of(data, name).split("\n")


def text_of(data: bytes, path: Path) -> str:
    if not data:
        return ""
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])
    text = decoded.unicode_markup or ""
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise PdpError(
            "expected plain text, but this is an office document or an archive: "
            "save it as plain text, or a spreadsheet as .csv or .xlsx",
            path,
        )
    if "\0" in text:
        raise PdpError("expected plain text, but this is a binary file", path)
    if text.startswith("{\\rtf"):
        raise PdpError("expected plain text, but this is rich text: save it as plain text", path)
    text = text.rstrip("\x1a\r\n")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def stamp_of(path: Path) -> object:
    """Something that changes whenever the file is saved; None if there is no such file."""
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino
    return None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file whole or not at all: the old one stays until the new one is on the disk."""
    with file_errors(path, "saved"), _draft_of(path) as (draft, real):
        with draft.open("xb") as file:
            _lock(file)
            yield file
            file.flush()
            os.fsync(file.fileno())
        if real.exists():
            shutil.copymode(real, draft)
        draft.replace(real)


def check_writable(path: Path) -> None:
    """Refuse now a file that could not be saved after long work."""
    with file_errors(path, "saved"), _draft_of(path) as (draft, _):
        draft.touch()


@contextmanager
def _draft_of(path: Path) -> Iterator[tuple[Path, Path]]:
    """A free name beside the file, and the file itself without any links."""
    path, own = real_path(path), f".pdpsim-{_PROCESS}"
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise OSError("it is read-only, or not an ordinary file")
    for old in path.parent.glob(".pdpsim-*.tmp"):  # Left by a pdpsim that was killed in mid-save.
        if not old.name.startswith(own):
            with suppress(OSError):
                with old.open("rb") as file:
                    if _lock(file):
                        continue
                old.unlink()
    draft = path.with_name(f"{own}-{uuid.uuid4().hex[:8]}.tmp")
    try:
        yield draft, path
    finally:
        with suppress(OSError):
            draft.unlink()


def _lock(file: BinaryIO) -> bool:
    """Mark a draft as in use, and say whether it already was. Windows guards open files itself."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:  # Some network disks have no locks at all.
            return isinstance(error, BlockingIOError)
    return False


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode(errors="replace"))


def append_text(path: Path, text: str) -> None:
    with (
        file_errors(path, "written"),
        real_path(path).open("a", encoding="utf-8", errors="replace") as file,
    ):
        file.write(text)
