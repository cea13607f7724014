"""The panels, in the order of their tabs."""

from pdpsim.gui.panels.annealing import AnnealingPanel
from pdpsim.gui.panels.clusters import ClustersPanel
from pdpsim.gui.panels.completion import CompletionPanel
from pdpsim.gui.panels.console import ConsolePanel
from pdpsim.gui.panels.curve import CurvePanel
from pdpsim.gui.panels.draw import DrawPanel
from pdpsim.gui.panels.drawings import NetworkPanel, PicturesPanel, TemplatePanel
from pdpsim.gui.panels.insight.answers import ConfusionPanel, MistakesPanel
from pdpsim.gui.panels.insight.arithmetic import ArithmeticPanel
from pdpsim.gui.panels.insight.diagnosis import DiagnosisPanel
from pdpsim.gui.panels.insight.hidden import HiddenUnitsPanel
from pdpsim.gui.panels.insight.representations import RepresentationsPanel
from pdpsim.gui.panels.insight.similarity import SimilarityPanel
from pdpsim.gui.panels.insight.time_course import TimeCoursePanel
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.panels.patterns.panel import PatternsPanel
from pdpsim.gui.panels.reading import ReadingPanel
from pdpsim.gui.panels.regions import RegionsPanel
from pdpsim.gui.panels.weight_table import WeightTablePanel
from pdpsim.gui.panels.weights import WeightsPanel

PANELS: list[type[Panel]] = [
    WeightsPanel,
    PicturesPanel,
    DrawPanel,
    ReadingPanel,
    ClustersPanel,
    CompletionPanel,
    WeightTablePanel,
    TemplatePanel,
    SimilarityPanel,
    TimeCoursePanel,
    RegionsPanel,
    NetworkPanel,
    ConfusionPanel,
    MistakesPanel,
    PatternsPanel,
    AnnealingPanel,
    ArithmeticPanel,
    DiagnosisPanel,
    HiddenUnitsPanel,
    RepresentationsPanel,
    ConsolePanel,
    CurvePanel,
]
