"""The first code of the self-contained app. scripts/check_bundle.py checks the app itself."""

import os
import runpy
import sys
from pathlib import Path

import platformdirs
import pytest

LAUNCHER = Path(__file__).parents[1] / "scripts" / "bundle_files" / "launcher.py"


@pytest.fixture
def launch(tmp_path, monkeypatch):
    for name in "app", "documents", "class":
        (tmp_path / name).mkdir()
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "app" / "pdpsim"))
    monkeypatch.setattr(platformdirs, "user_documents_path", lambda: tmp_path / "documents")

    def launch(folder, *arguments):
        monkeypatch.chdir(tmp_path / folder)
        monkeypatch.setattr(sys, "argv", ["pdpsim", *map(str, arguments)])
        runpy.run_path(str(LAUNCHER))
        return Path.cwd().name

    return launch


def test_a_double_click_or_a_drop_starts_in_documents(launch, tmp_path):
    assert launch("app") == launch("app", tmp_path / "xor.pdp") == "documents"


def test_a_terminal_keeps_its_folder(launch):
    assert launch("class") == "class"
    assert launch("app", "marks", "../class") == "app"


def test_with_no_console_there_is_still_somewhere_to_print(launch, monkeypatch):
    for name in "stdin", "stdout", "stderr":
        monkeypatch.setattr(sys, name, None)
    launch("class")
    with sys.stdin, sys.stdout, sys.stderr:
        assert sys.stdin.buffer.read() == b""
        assert sys.stdout.write("∞") == sys.stderr.write("∞") == 1
