"""Published experiments, rerun with the parts that any experiment has."""

from pdpsim.analysis.studies import (
    addition,
    associator,
    beyond,
    chir,
    forgetting,
    representations,
    subsets,
)
from pdpsim.analysis.studies.study import Study
from pdpsim.model.report import Report
from pdpsim.model.values import look_up

__all__ = ["STUDIES", "Study", "by_source", "catalogue", "run_study", "study_named"]

STUDIES = {
    study.name: study
    for study in (
        *chir.STUDIES,
        *beyond.STUDIES,
        associator.STUDY,
        *addition.STUDIES,
        *subsets.STUDIES,
        *representations.STUDIES,
        *forgetting.STUDIES,
    )
}


def study_named(name: str) -> Study:
    return look_up(name, STUDIES, "a study")


def by_source() -> dict[str, list[Study]]:
    groups: dict[str, list[Study]] = {}
    for study in STUDIES.values():
        groups.setdefault(study.source, []).append(study)
    return groups


def catalogue() -> str:
    """The studies' names and titles, under their papers."""
    return "\n\n".join(
        "\n".join([source, *(f"  {study.name:<17}{study.title}" for study in studies)])
        for source, studies in by_source().items()
    )


def run_study(name: str, *, full: bool = False, jobs: int | None = None) -> Report:
    """Rerun one of the papers' experiments. Print the result to read it."""
    study = study_named(name)
    return study.report(study.planned(full=full).run(jobs))
