"""How the kernels are compiled and cached."""

import hashlib
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they do without reference counting.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def inlined(function: F) -> F:
    """A part of a kernel."""
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


def kernel(function: F) -> F:
    """An entry point. It is compiled at its first call, and releases the GIL while it runs."""
    users_choice, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _CACHE
    try:
        return cast(F, numba.njit(cache=bool(_CACHE), nogil=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = users_choice


def _cache_folder() -> str:
    """A folder outside the install, or "" if there is none to write to.

    numba notices a change only in a kernel's own file, so the name covers the whole package.
    """
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    folder = platformdirs.user_cache_path("pdpsim") / hashlib.sha256(sources).hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return ""
    return str(folder)


_CACHE = _cache_folder()
