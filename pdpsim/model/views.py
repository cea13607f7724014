"""The figures that a user has chosen to look at. They are undone and saved with the model."""

from dataclasses import dataclass
from typing import Literal

SimilarityKind = Literal["tree", "map", "distances"]
PlotKind = Literal["error", "right", "activations"]
MOST_EPOCHS, MOST_UNITS = 6, 64


@dataclass(frozen=True)
class SimilarityView:
    group: str
    by: str = ""
    """The label that patterns are averaged by. With none, each pattern stands alone."""
    colour: str = ""
    """The label that colours the leaves and points."""
    epochs: tuple[int, ...] = ()
    """To show side by side, in order. With none, the present is shown."""
    show: SimilarityKind = "tree"
    trails: bool = False


@dataclass(frozen=True)
class PlotView:
    """Something plotted against the steps of a sequence, or against cycles."""

    show: PlotKind
    units: tuple[str, ...] = ()
    """Units and groups whose activations are shown. With none, the most active are."""
    by: str = ""
    """What error is averaged by: position, or a label. With none, it is shown step by step."""


@dataclass(frozen=True)
class Views:
    similarity: SimilarityView | None = None
    plot: PlotView | None = None
    front: Literal["", "similarity", "plot"] = ""
    """The one that was chosen last, which the model opens on."""
