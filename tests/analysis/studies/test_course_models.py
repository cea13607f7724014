import numpy as np
import pytest

import pdpsim
from pdpsim.analysis.studies import STUDIES, course_models
from pdpsim.analysis.studies.forgetting import deepest_fall
from pdpsim.analysis.studies.representations import are_branches, halfway

NAMES = [name for name, study in STUDIES.items() if study.source == course_models.SOURCE]


@pytest.mark.parametrize("name", NAMES)
def test_a_study_trains_the_model_of_its_example(name):
    ours, example = getattr(course_models, name.replace("-", "_"))(), pdpsim.example(name)
    assert ours["nepochs"] == example["nepochs"]
    assert ours["ecrit"] == example["ecrit"]
    for sim in ours, example:
        sim.train(1)
    assert np.array_equal(ours.weights, example.weights)


@pytest.mark.parametrize("name", ["semantic", "letters", "past-tense", "interference", "damage"])
def test_the_papers_claims_hold(name):
    study = STUDIES[name]
    claims = study.report(study.planned(runs=5).run()).parts[1]
    assert {verdict for _, _, verdict in claims.rows} == {"holds"}


def test_a_kind_must_have_a_whole_branch_to_itself():
    places = np.array([0, 1, 10, 11.0])
    distances = np.abs(places[:, None] - places)
    assert are_branches(distances, np.array([*"aabb"]))
    assert not are_branches(distances, np.array([*"abab"]))


def test_halfway_is_between_the_start_and_the_end():
    spread = np.array([[2, 0], [3, 1], [5, 1], [6, 4]])
    assert halfway(np.array([0, 10, 20, 30]), spread).tolist() == [20, 30]


def test_a_fall_is_measured_from_the_best_so_far():
    right = np.array([[0, 0.5, 1, 1], [0, 0.75, 0.25, 1]])
    assert deepest_fall(right).tolist() == [0, 0.5]
