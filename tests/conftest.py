import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if windows := os.environ.get("WINDIR"):  # Offscreen, Qt does not find its fonts by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(windows, "Fonts")))

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def handbook():
    """The 1988 handbook's own files, which are not ours to distribute."""
    path = Path(__file__).resolve().parents[2] / "shared" / "handbook"
    if not path.is_dir():
        pytest.skip("the handbook's files are not beside this checkout")
    return path
