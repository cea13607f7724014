"""Experiments: many seeds of one model, under one or more conditions."""

from pdpsim.analysis.experiments.conditions import Condition
from pdpsim.analysis.experiments.experiment import Experiment, ensemble, planned
from pdpsim.analysis.experiments.factors import conditions_of, parse_levels
from pdpsim.analysis.experiments.results import report_of, save_runs
from pdpsim.analysis.experiments.summary import Summary

__all__ = [
    "Condition",
    "Experiment",
    "Summary",
    "conditions_of",
    "ensemble",
    "parse_levels",
    "planned",
    "report_of",
    "save_runs",
]
