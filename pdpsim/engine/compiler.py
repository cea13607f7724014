"""How the kernels are compiled and cached."""

import hashlib
import os
import sys
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core.caching import CompileResultCacheImpl, FunctionCache, _CacheLocator
from numba.core.codegen import get_host_cpu_features
from numba.extending import register_jitable

from pdpsim.model.activations import ACTIVATIONS

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they do without reference counting.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
HAS_WIDE_REGISTERS = "+avx512f" in get_host_cpu_features()
"""Whether eight numbers fit in one. If not, copies of a sizeable network only slow it down."""


def inlined(function: F) -> F:
    """A part of a kernel."""
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


def kernel(function: F) -> F:
    """An entry point. It is compiled at its first call, and releases the GIL while it runs.

    One with a user's own code in it is not cached, since a change to that would go unnoticed.
    """
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    if _CACHE and all(module.startswith(_OWN_CODE) for module in _modules_of(function)):
        compiled._cache = _ForgivingCache(function)
    return cast(F, compiled)


def is_at_hand(compiled: Any, key: Hashable, *arguments: Any) -> bool:
    """Whether a kernel can take these arguments without waiting for the compiler.

    `key` is the same for arguments of the same types, which are slow to work out.
    """
    if time.monotonic() < _next_look.get((compiled, key), 0):
        return False
    if (compiled, key) not in _at_hand:
        signature, cache = tuple(map(numba.typeof, arguments)), compiled._cache
        is_cached = isinstance(cache, _ForgivingCache) and cache.has(signature, compiled.targetctx)
        if not (is_cached or signature in compiled.overloads):
            _next_look[compiled, key] = time.monotonic() + 2  # Another process may be preparing it.
            return False
        _at_hand.add((compiled, key))
    return True


_OWN_CODE = "pdpsim."
_OWN_ACTIVATIONS = dict(ACTIVATIONS)
_at_hand: set[Hashable] = set()
_next_look: dict[Hashable, float] = {}


def prepared_mark() -> Path | None:
    """A file that is there once every kernel is in the cache. None if there is no cache."""
    return (
        Path(_CACHE, f"prepared-{numba.__version__}-{sys.implementation.cache_tag}")
        if _CACHE
        else None
    )


class _Locator(_CacheLocator):  # type: ignore[misc]
    """numba's own go by where the source lies, so an app that is moved would compile again."""

    @classmethod
    def from_function(cls, function: object, source: str) -> "_Locator":
        return cls()

    def get_cache_path(self) -> str:
        return _CACHE

    def ensure_cache_path(self) -> None:
        Path(_CACHE).mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> None:
        """The folder's name already stands for the sources."""

    def get_disambiguator(self) -> str:
        return numba.__version__  # type: ignore[no-any-return]


class _Storage(CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """The cache only saves time, so a damaged file or a full disk just means compiling."""

    _impl_class = _Storage

    def _index_key(self, signature: Any, codegen: Any) -> Hashable:
        """numba's own has the paths of the files that a kernel's parts are in."""
        return signature, codegen.magic_tuple(), _described(self._py_func)

    def load_overload(self, signature: Any, context: Any) -> Any:
        if ACTIVATIONS != _OWN_ACTIVATIONS:
            return None
        try:
            found = super().load_overload(signature, context)
        except Exception:  # A cut-off pickle can raise anything.
            with suppress(OSError):
                self.flush()
            return None
        # Two processes that save at the same moment can give their kernels one file.
        return found if found and tuple(found.signature.args) == tuple(signature) else None

    def has(self, signature: Any, context: Any) -> bool:
        try:
            return self._index_key(signature, context.codegen()) in self._cache_file._load_index()
        except Exception:
            return False

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            if ACTIVATIONS == _OWN_ACTIVATIONS:
                super().save_overload(signature, compiled)


def _described(part: object) -> Hashable:
    """A function by its name and by the parts that it was made from."""
    if not isinstance(part, FunctionType):
        return repr(part)
    inner = (_described(cell.cell_contents) for cell in part.__closure__ or ())
    return part.__module__, part.__qualname__, *inner


def _modules_of(part: object) -> Iterator[str]:
    if isinstance(part, FunctionType):
        yield part.__module__
        for cell in part.__closure__ or ():
            yield from _modules_of(cell.cell_contents)


def _cache_folder() -> str:
    """A folder outside the install, or "" if there is none to write to.

    numba notices a change only in a kernel's own file, so the name covers all their sources.
    The self-contained app carries its sources for this reason.
    """
    package = Path(__file__).parents[1]
    paths = [*package.glob("engine/*.py"), *package.glob("programs/**/*.py")]
    sources = b"".join(map(Path.read_bytes, [*sorted(paths), package / "model/activations.py"]))
    folder = platformdirs.user_cache_path("pdpsim") / hashlib.sha256(sources).hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Not by tempfile, which on Windows tries name after name where writing is denied.
        (probe := folder / f"probe-{os.getpid()}").touch()
        probe.unlink()
    except OSError:
        return ""
    return str(folder)


_CACHE = _cache_folder()
