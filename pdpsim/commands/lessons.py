"""The pages of the manual."""

import re
from pathlib import Path

from pdpsim.formats.bundled import data_folder
from pdpsim.formats.files import read_text


def manual_pages() -> dict[Path, str]:
    """In the order of the manual's contents page."""
    folder = data_folder("docs")
    listed = re.findall(r"\[(.+?)\]\(([\w-]+\.md)\)", read_text(folder / "README.md"))
    return {folder / name: title for title, name in listed}
