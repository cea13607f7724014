"""Run studies at their full size, and write a page for each in docs/studies, with its figures.

Given names, it runs only those studies. docs/studies.md sums the pages up in words, and is written
by hand: reread it if a result changes.
"""

import re
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize

from pdpsim.analysis.studies import STUDIES, Study, study_named
from pdpsim.figures.export import save_figure
from pdpsim.figures.report import PlotFigure
from pdpsim.model.report import Plot

DOCS = Path(__file__).resolve().parents[1] / "docs"
FIGURE_SIZE = QSize(620, 340)


def picture(study: Study, plot: Plot) -> str:
    words = re.findall(r"\w+", f"study {study.name} {plot.title}".lower())
    name = f"images/{'-'.join(words)}.svg"
    save_figure(PlotFigure(plot), DOCS / name, FIGURE_SIZE)
    return f"../{name}"


def page(study: Study) -> str:
    report = study.report(study.planned(full=True).run())
    return (
        f"# {study.title}\n\n{report.markdown(partial(picture, study))}\n\n"
        f"To repeat it, choose it from the **Studies** menu and press **Full**, or run\n"
        f"`pdpsim study {study.name} --full`. [Studies](../studies.md) explains the verdicts.\n"
    )


def main() -> None:
    for study in map(study_named, sys.argv[1:] or STUDIES):
        (DOCS / "studies" / f"{study.name}.md").write_text(page(study), encoding="utf-8")
        print(study.name, flush=True)


if __name__ == "__main__":
    main()
