"""Where the files that come with pdpsim are."""

from pathlib import Path


def data_folder(name: str) -> Path:
    """A folder such as nets/, which is inside the package once installed, else beside it."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parent / name
