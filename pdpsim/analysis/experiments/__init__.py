"""Experiments: many seeds of one model, under one or more conditions."""

from pdpsim.analysis.experiments.conditions import Condition
from pdpsim.analysis.experiments.curves import curve_plot, save_curves
from pdpsim.analysis.experiments.experiment import Experiment, ensemble, planned
from pdpsim.analysis.experiments.factors import conditions_of, parse_levels
from pdpsim.analysis.experiments.results import report_of, save_runs
from pdpsim.analysis.experiments.summary import Summary
from pdpsim.analysis.experiments.sweeps import Sweep, sweep

__all__ = [
    "Condition",
    "Experiment",
    "Summary",
    "Sweep",
    "conditions_of",
    "curve_plot",
    "ensemble",
    "parse_levels",
    "planned",
    "report_of",
    "save_curves",
    "save_runs",
    "sweep",
]
