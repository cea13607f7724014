"""The notebook's part of a project file, and back."""

from pdpsim.formats.pdp import Archive, NotebookHeader
from pdpsim.formats.pins import pin_arrays, pin_headers, read_pins
from pdpsim.model.arrays import Array
from pdpsim.model.notebook import Notebook


def notebook_parts(notebook: Notebook) -> tuple[NotebookHeader, dict[str, Array]]:
    """Its part of the header, and its arrays by their names in the file."""
    header = NotebookHeader(
        notebook.student, notebook.lessons, notebook.bookmark, pins=pin_headers(notebook.pins)
    )
    return header, pin_arrays(notebook.pins)


def read_notebook(archive: Archive) -> Notebook:
    header = archive.header.notebook
    return Notebook(header.student, header.lessons, header.bookmark, pins=read_pins(archive))
