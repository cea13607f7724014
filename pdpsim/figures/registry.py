"""The figures, by their ids, which are the names that `save figure` takes."""

from collections.abc import Callable

from pdpsim.figures.clusters import Clusters
from pdpsim.figures.completion import completion_figure
from pdpsim.figures.confusion import confusion_matrix
from pdpsim.figures.curve import CURVES
from pdpsim.figures.figure import Figure
from pdpsim.figures.hidden import hidden_activations
from pdpsim.figures.mistakes import gallery
from pdpsim.figures.network import network_diagram
from pdpsim.figures.pictures import Pictures
from pdpsim.figures.planes import hidden_unit_space
from pdpsim.figures.regions import decision_regions
from pdpsim.figures.screen import TemplateScreen
from pdpsim.figures.similarity import SIMILARITY_FIGURES
from pdpsim.figures.time_course import time_course
from pdpsim.figures.weights import WeightMatrix
from pdpsim.figures.words import WordsFigure
from pdpsim.simulation.snapshot import Snapshot

FIGURES: dict[str, Callable[[Snapshot], Figure]] = {
    "weights": WeightMatrix,
    "pictures": Pictures,
    "clusters": Clusters,
    "completion": completion_figure,
    "confusion": confusion_matrix,
    "mistakes": gallery,
    "network": network_diagram,
    **CURVES,
    "screen": TemplateScreen,
    "hidden": hidden_activations,
    "space": hidden_unit_space,
    "regions": decision_regions,
    **SIMILARITY_FIGURES,
    "words": WordsFigure,
    "plot": time_course,
}
