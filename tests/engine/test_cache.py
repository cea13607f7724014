"""The kernel cache only saves time. Nothing that happens to it may stop a run."""

import errno
import inspect
import subprocess
import sys

import pytest
from numba.core.caching import IndexDataCacheFile

from pdpsim.engine import compiler


def double(x):
    return 2 * x


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(compiler, "_CACHE", str(tmp_path))
    monkeypatch.setattr(compiler, "_OWN_CODE", "")  # So that these small kernels are cached.
    return tmp_path


@pytest.mark.parametrize("kept", [0, 40])
@pytest.mark.parametrize("ending", ["nbi", "nbc"])
def test_a_damaged_file_is_made_again(cache, ending, kept):
    compiler.kernel(double)(1)
    (path,) = cache.rglob(f"*.{ending}")
    path.write_bytes(path.read_bytes()[:kept])
    assert compiler.kernel(double)(2) == 4
    again = compiler.kernel(double)
    assert again(3) == 6 and again.stats.cache_hits


def test_a_full_disk_means_no_cache(cache, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(IndexDataCacheFile, "_open_for_write", full)
    assert compiler.kernel(double)(2) == 4


def test_a_kernel_is_at_hand_once_any_process_has_compiled_it(cache):
    assert not compiler.is_at_hand(compiler.kernel(double), "integers", 1)
    compiler.kernel(double)(1)
    assert compiler.is_at_hand(compiler.kernel(double), "integers", 1)
    assert not compiler.is_at_hand(compiler.kernel(double), "fractions", 0.5)


def test_a_file_that_holds_another_kernel_is_not_used(cache):
    first = compiler.kernel(double)
    first(1), first(0.5)
    for_integers, for_fractions = sorted(cache.rglob("*.nbc"))
    for_fractions.write_bytes(for_integers.read_bytes())
    assert compiler.kernel(double)(0.25) == 0.5


def times(factor):
    @compiler.inlined
    def part(x):
        return factor * x

    return lambda x: part(x)


def test_kernels_that_differ_only_in_a_part_are_kept_apart(cache):
    assert [compiler.kernel(times(factor))(1) for factor in (2, 3, 2)] == [2, 3, 2]
    assert len(list(cache.rglob("*.nbc"))) == 2


@pytest.mark.parametrize("has_source", [True, False])
def test_a_kernel_is_found_again_after_its_source_has_moved(cache, has_source):
    def kernel_in(folder):
        path, names = cache / folder / "moved.py", {"__name__": __name__, "compiler": compiler}
        if has_source:
            path.parent.mkdir()
            path.write_text(inspect.getsource(times))
        exec(compile(inspect.getsource(times), path, "exec"), names)
        return compiler.kernel(names["times"](2))

    kernel_in("here")(1)
    moved = kernel_in("there")
    assert moved(2) == 4 and moved.stats.cache_hits


OWN_CODE = {
    "program": """
from pdpsim.engine.compiler import inlined, kernel
def made_from(step):
    def loop():
        return step()
    loop.__module__ = "pdpsim.engine.epochs"  # As the engine's own loops are.
    return kernel(loop)
@inlined
def step():
    return {}
print(made_from(step)())
""",
    "activation": """
import pdpsim
from pdpsim.model.activations import ACTIVATIONS, Activation
f = lambda net: 0 * net + {}
ACTIVATIONS["mine"] = Activation("mine", "", f, slope_factors=lambda a: (1.0,))
sim = pdpsim.example("xor")
pdpsim.command(sim, "set group output mine")
print(sim.test(0)[0])
""",
}


@pytest.mark.parametrize("kind", OWN_CODE)
def test_a_change_to_a_users_own_code_takes_effect(folder, kind):
    for value in "0.25", "0.75":
        (folder / "mine.py").write_text(OWN_CODE[kind].format(value))
        done = subprocess.run([sys.executable, "mine.py"], capture_output=True, text=True)
        assert done.stdout.strip() == value, done.stderr


def test_pdpsims_own_kernels_are_all_cached():
    script = """
import gc, numba, pdpsim
kernels = [k for k in gc.get_objects() if isinstance(k, numba.core.registry.CPUDispatcher)]
print(*(type(k._cache).__name__ for k in kernels if k.py_func.__module__.startswith("pdpsim.")))
"""
    kinds = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert len(kinds) >= 9 and set(kinds) == {"_ForgivingCache"}
