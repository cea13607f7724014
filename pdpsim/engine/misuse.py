"""Refuses code in lanes that would compile, but would not do what it does in Python.

Python goes through the body of a loop or a `when` only to write its instructions down. So:

- a variable cannot carry a value from one turn to the next, or out of the body;
- `break`, `continue` and `return` cannot leave the body;
- one lane cannot see what its neighbour has just written, or has added to a `Total`.
"""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from types import CodeType, FrameType
from typing import Any


class MisuseError(TypeError):
    """A fault in the source of a kernel, found while it is compiled."""


@dataclass(eq=False)
class Scope:
    """A vectorised function, or the body of a loop or a `when` within one."""

    outer: "Scope | None"
    is_open: bool = True
    width: int = 1
    """How many turns of a loop are taken at once."""
    uses: dict[Any, set[tuple[int, bool]]] = field(default_factory=dict)
    """For each array or Total, the shifts at which it is used, and whether they are written."""


_scope: ContextVar[Scope] = ContextVar("scope")
scope = _scope.get


@contextmanager
def tracing() -> Iterator[None]:
    """Around a whole vectorised function."""
    _scope.set(whole := Scope(None))
    yield
    if scope() is not whole:
        raise MisuseError("a loop in lanes was left before its end")


@contextmanager
def watching() -> Iterator[None]:
    """Around the body of a loop or a `when`."""
    outer, frames = scope(), list(_frames())
    before = [(frame, dict(frame.f_locals)) for frame in frames]
    _scope.set(inner := Scope(outer))
    yield
    inner.is_open = False
    _scope.set(outer)
    for frame, old_values in before:
        _check_jumps(frame.f_code)
        now = frame.f_locals
        for name, old in old_values.items():
            is_live = isinstance(old, int | float) or getattr(old, "scope", inner).is_open
            if is_live and now.get(name, old) is not old:
                raise MisuseError(
                    f"{name} in {frame.f_code.co_name} is given a new value inside a loop or a "
                    "when(), which would happen just once: use a Total, or where()"
                )


def check_open(made_in: Scope) -> None:
    if not made_in.is_open:
        raise MisuseError("a value from inside a loop or a when() is used after it: use a Total")


def note_access(array: object, base: object, shift: int, *, writes: bool) -> None:
    """Of an array, at a strip that starts `shift` after `base`."""
    for uses in _uses((array, base), None):
        uses.add((shift, writes))
        if len({shift for shift, _ in uses}) > 1 and any(writes for _, writes in uses):
            raise MisuseError("turns of this loop depend on each other, so use one_by_one()")


def note_total(total: object, made_in: Scope, *, writes: bool) -> None:
    for uses in _uses(total, made_in):
        uses.add((0, writes))
        if len(uses) > 1:
            raise MisuseError("a Total is read before all its lanes are added, so use one_by_one()")


def _uses(key: object, until: Scope | None) -> Iterator[set[tuple[int, bool]]]:
    """In each loop that is under way and that takes several turns at once."""
    at: Scope | None = scope()
    while at and at is not until:
        if at.width > 1:
            yield at.uses.setdefault(key, set())
        at = at.outer


def _frames() -> Iterator[FrameType]:
    """Of the functions that are being written down, without those that do the writing."""
    frame = inspect.currentframe()
    while frame:
        is_machinery = frame.f_globals["__name__"] in (__name__, _LANES, "contextlib")
        if is_machinery and frame.f_code.co_name == "emit":
            return
        if not is_machinery:
            yield frame
        frame = frame.f_back


_LANES = f"{__package__}.lanes"


@cache
def _check_jumps(code: CodeType) -> None:
    with suppress(OSError, SyntaxError):  # A packaged app has no source, and was checked before.
        for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(code)))):
            inside = ast.walk(node) if isinstance(node, ast.For | ast.With) else ()
            if any(isinstance(part, ast.Break | ast.Continue | ast.Return) for part in inside):
                raise MisuseError(f"{code.co_name} jumps out of a loop or a when()")
