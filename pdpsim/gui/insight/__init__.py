"""The panels that explain: arithmetic, diagnosis, hidden units and CHIR's table."""

from pdpsim.gui.insight.arithmetic import ArithmeticPanel
from pdpsim.gui.insight.diagnosis import DiagnosisPanel
from pdpsim.gui.insight.hidden import HiddenPanel
from pdpsim.gui.insight.table import TablePanel

__all__ = ["ArithmeticPanel", "DiagnosisPanel", "HiddenPanel", "TablePanel"]
