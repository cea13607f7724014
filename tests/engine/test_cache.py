"""The kernel cache only saves time. Nothing that happens to it may stop a run."""

import errno

import pytest
from numba.core.caching import IndexDataCacheFile

from pdpsim.engine import compiler


def double(x):
    return 2 * x


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(compiler, "_CACHE", str(tmp_path))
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
