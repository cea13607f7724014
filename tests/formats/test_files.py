"""Files as people save them, and saves that go wrong."""

import errno
import os
import re
import subprocess
import sys
import unicodedata

import pytest

import pdpsim
from pdpsim import PdpError
from pdpsim.formats import files
from tests.formats.samples import fingerprint, opened

SAVERS = {
    "dos": lambda text: text.replace("\n", "\r\n").encode() + b"\x1a",
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "windows code page": lambda text: text.replace("-", "–").encode("cp1252"),
    "tabs": lambda text: re.sub(r"(?<=\d) ", "\t", text).encode(),
    "blank lines": lambda text: ("\n\n" + text.replace("\nend\n", "\nend\n\n \n")).encode(),
    "word": lambda text: (
        re.sub(r"(?<=\d) ", "\xa0", text).replace("-", "−").replace("1e−3", ".001").encode()
    ),
    "upper-case keywords": lambda text: re.sub(
        r"\b(end|get|set|definitions|nunits|network|biases|linked|define|layout|matrix|m\.\w+)\b",
        lambda match: match[0].upper(),
        text,
    ).encode(),
}
SAVES = ["project", "network", "patterns", "weights"]


@pytest.mark.parametrize("saver", SAVERS)
def test_an_ordinary_file_reads_as_a_clean_one(tmp_path, saver):
    folder = tmp_path / "Mes réseaux"
    folder.mkdir()
    clean, other = opened(tmp_path), opened(folder, SAVERS[saver])
    assert clean.patterns.names[0] == "café" and clean.weights[2, 1] == -1.5
    assert fingerprint(other) == fingerprint(clean)
    clean.load_patterns(tmp_path / "m.csv")
    other.load_patterns(folder / "m.csv")
    assert fingerprint(other) == fingerprint(clean)


def test_a_name_finds_its_file_whatever_the_case_slashes_and_accents(tmp_path):
    (tmp_path / "NETS").mkdir()
    path = tmp_path / "NETS" / unicodedata.normalize("NFD", "CAFÉ.NET")
    path.touch()
    assert files.find(tmp_path, "nets\\café.net").samefile(path)


@pytest.mark.parametrize("suffix", [".net", ".pat", ".wts", ".tem", ".str", ".csv"])
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (bytes(range(256)), "binary file"),
        (b"{\\rtf1\\ansi p00 0 0 0}", "rich text"),
        (b"PK\3\4\0\0word/document.xml", "office document"),
    ],
)
def test_what_is_not_plain_text_is_refused(tmp_path, suffix, data, cause):
    sim = opened(tmp_path)
    before = sim.document
    (tmp_path / f"bad{suffix}").write_bytes(data)
    with pytest.raises(PdpError, match=f"bad{suffix}: .*{cause}"):
        pdpsim.command(sim, f'open "{tmp_path}/bad{suffix}"')
    assert sim.document is before


def test_an_oversized_file_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10)
    (tmp_path / "big.pat").write_bytes(b"p00 0 0 0 \n")
    with pytest.raises(PdpError, match="11 bytes are more than pdpsim's limit of 10"):
        files.read_text(tmp_path / "big.pat")


@pytest.mark.parametrize("what", SAVES)
def test_a_full_disk_leaves_the_old_file_and_the_work_unsaved(folder, monkeypatch, what):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    sim = pdpsim.example("xor")
    sim.train(1)
    (folder / "kept.dat").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(PdpError, match=r"kept.dat: could not be saved: No space left"):
        pdpsim.command(sim, f"save {what} kept.dat")
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"kept.dat": "old"}
    assert sim.document.unsaved


def test_a_kill_during_a_save_leaves_the_old_file(folder):
    (folder / "kept").write_text("old")
    script = (
        "import os, pathlib; from pdpsim.formats.files import replacing\n"
        f"with replacing(pathlib.Path({str(folder / 'kept')!r})) as file:\n"
        "    file.write(b'half'); file.flush(); os._exit(9)"
    )
    root = os.path.dirname(pdpsim.__path__[0])  # noqa: PTH120
    assert subprocess.run([sys.executable, "-c", script], cwd=root).returncode == 9
    assert (folder / "kept").read_text() == "old"


@pytest.mark.parametrize("name", ["missing/x.wts", ".", "x" * 300, "a\0b"])
def test_an_impossible_place_gets_a_message(folder, name):
    with pytest.raises(PdpError, match=r"could not be|null character"):
        pdpsim.command(pdpsim.example("xor"), f"save weights {name}")
    assert not list(folder.iterdir())


def test_a_read_only_file_is_not_replaced(folder, monkeypatch):
    (folder / "kept").write_text("old")
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # Permissions do not bind root.
    with pytest.raises(PdpError, match="read-only"):
        files.write_text(folder / "kept", "new")
    assert (folder / "kept").read_text() == "old"
