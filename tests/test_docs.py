import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import pdpsim
from pdpsim.analysis.studies import STUDIES

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, folder):
    (folder / "page.py").write_text("\n".join(blocks(page, "python")), "utf-8")
    done = subprocess.run([sys.executable, "page.py"], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr


def test_the_reference_matches_the_tables_in_the_code():
    script = runpy.run_path(str(ROOT / "scripts" / "reference.py"))
    assert script["PAGE"].read_text("utf-8") == script["reference"](), "run scripts/reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda p: str(p.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_python_page_names_only_what_exists():
    table = re.findall(r"^\|.*", (ROOT / "docs" / "python.md").read_text("utf-8"), re.MULTILINE)
    names = re.findall(r"`([a-z_]*[a-z])`", "\n".join(table[:-1]))
    assert len(names) > 30
    assert [name for name in names if not hasattr(pdpsim.Simulation, name)] == []


@pytest.mark.parametrize("study", STUDIES.values(), ids=STUDIES)
def test_each_study_has_a_page_in_its_own_words(study):
    assert f"(studies/{study.name}.md)" in (ROOT / "docs" / "studies.md").read_text("utf-8")
    page = " ".join((ROOT / "docs" / "studies" / f"{study.name}.md").read_text("utf-8").split())
    assert study.question in page, "run scripts/write_studies.py"
    assert study.method in page, "run scripts/write_studies.py"
