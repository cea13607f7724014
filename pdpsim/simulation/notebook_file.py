"""The notebook's part of a project file, and back."""

from pdpsim.formats.pdp import Archive, NotebookHeader
from pdpsim.formats.pins import pin_arrays, pin_headers, read_pins
from pdpsim.model.arrays import Array
from pdpsim.model.notebook import Notebook
from pdpsim.simulation.result_file import read_results, results_parts


def notebook_parts(notebook: Notebook) -> tuple[NotebookHeader, dict[str, Array]]:
    """Its part of the header, and its arrays by their names in the file."""
    results, arrays = results_parts(notebook.results)
    pins = pin_headers(notebook.pins)
    header = NotebookHeader(notebook.student, notebook.lessons, notebook.bookmark, results, pins)
    return header, arrays | pin_arrays(notebook.pins)


def read_notebook(archive: Archive) -> Notebook:
    header = archive.header.notebook
    kept = read_results(archive), read_pins(archive)
    return Notebook(header.student, header.lessons, header.bookmark, *kept)
