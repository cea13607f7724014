"""The notebook's part of a project file, and back."""

from pdpsim.formats.pdp import Archive, NotebookHeader
from pdpsim.model.arrays import Array
from pdpsim.model.notebook import Notebook
from pdpsim.simulation.result_file import read_results, results_parts


def notebook_parts(notebook: Notebook) -> tuple[NotebookHeader, dict[str, Array]]:
    """Its part of the header, and its arrays by their names in the file."""
    results, arrays = results_parts(notebook.results)
    return NotebookHeader(notebook.student, notebook.lessons, notebook.bookmark, results), arrays


def read_notebook(archive: Archive) -> Notebook:
    header = archive.header.notebook
    return Notebook(header.student, header.lessons, header.bookmark, read_results(archive))
