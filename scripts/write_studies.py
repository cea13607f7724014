"""Run studies at their full size, and write docs/studies.md with their figures.

Given names, it runs only those studies, and the others keep the sections that they have.
"""

import platform
import re
import sys
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize

from pdpsim.analysis.studies import STUDIES, Study, by_source, study_named
from pdpsim.figures.export import save_figure
from pdpsim.figures.report import PlotFigure
from pdpsim.model.report import Plot

DOCS = Path(__file__).resolve().parents[1] / "docs"
FIGURE_SIZE = QSize(620, 340)
OPENING = f"""\
# Studies

A study reruns a published experiment and sets our numbers beside the paper's. Choose one from the
**Studies** menu, or use `pdpsim study NAME`. The quick size, which is the default, takes under a
minute on two cores. [Experiments](experiments.md) explains the measures, and how to set up the
same runs yourself.

The papers are T. Grossman, R. Meir and E. Domany, "Learning by choice of internal representations"
(1988), and C. Kawecki, "Addition by Neural Net" (1992). The [models of a course](course-models.md)
have data of our own, so their studies test a paper's claims, and not its numbers.

`python scripts/write_studies.py` writes this page from the full sizes; given studies' names, it
reruns only those. Times are processor time, summed over cores, on \
{platform.system()} {platform.machine()}.
Rounding differs between machines, so backprop's rates can move by a few runs.
"""


def picture(study: Study, plot: Plot) -> str:
    words = re.findall(r"\w+", f"study {study.name} {plot.title}".lower())
    name = f"images/{'-'.join(words)}.svg"
    save_figure(PlotFigure(plot), DOCS / name, FIGURE_SIZE)
    return name


def section(study: Study) -> str:
    began = time.process_time()
    report = study.report(study.planned(full=True).run())
    command = f"`pdpsim study {study.name} --full` ({time.process_time() - began:.0f} s)"
    print(command, flush=True)
    return f"### {study.title}\n\n{command}\n\n{report.markdown(partial(picture, study))}\n"


def written_sections() -> dict[str, str]:
    """Those of the page as it stands, by the study's name."""
    page = (DOCS / "studies.md").read_text(encoding="utf-8")
    found = re.finditer(r"^### [^\n]*\n\n`pdpsim study (\S+).*?(?=\n##|\Z)", page, re.M | re.S)
    return {match[1]: match[0] for match in found}


def main() -> None:
    (DOCS / "images").mkdir(parents=True, exist_ok=True)
    wanted = {study_named(name).name for name in sys.argv[1:]} or set(STUDIES)
    kept = {name: text for name, text in written_sections().items() if name not in wanted}
    parts = [OPENING]
    for source, studies in by_source().items():
        parts += [f"## {source}\n", *(kept.get(study.name) or section(study) for study in studies)]
    (DOCS / "studies.md").write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()
