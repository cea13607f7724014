"""The panels, in the order of their tabs."""

from pdpsim.gui.insight import ArithmeticPanel, DiagnosisPanel, HiddenPanel, TablePanel
from pdpsim.gui.panels.console import ConsolePanel
from pdpsim.gui.panels.curve import CurvePanel
from pdpsim.gui.panels.drawings import NetworkPanel, PicturesPanel, ScreenPanel
from pdpsim.gui.panels.panel import Panel
from pdpsim.gui.panels.patterns import PatternsPanel
from pdpsim.gui.panels.weight_table import WeightTablePanel
from pdpsim.gui.panels.weights import WeightsPanel

PANELS: list[type[Panel]] = [
    WeightsPanel,
    PicturesPanel,
    WeightTablePanel,
    ScreenPanel,
    NetworkPanel,
    PatternsPanel,
    ArithmeticPanel,
    DiagnosisPanel,
    HiddenPanel,
    TablePanel,
    ConsolePanel,
    CurvePanel,
]
