"""What code calls each panel. A panel's title is only the text on its tab, and may be reworded."""

from typing import Literal, get_args

PanelId = Literal[
    "weights",
    "pictures",
    "draw",
    "reading",
    "clusters",
    "completion",
    "weight-table",
    "template",
    "similarity",
    "plot",
    "regions",
    "network",
    "confusion",
    "mistakes",
    "patterns",
    "annealing",
    "arithmetic",
    "diagnosis",
    "hidden",
    "inrep",
    "console",
    "curve",
]

# Teachers' lessons name panels by the titles of version 0.1, so these stay as they are.
_RELEASED_TITLES: dict[str, PanelId] = {
    "Weights": "weights",
    "Pictures": "pictures",
    "Weight table": "weight-table",
    "Template": "template",
    "Network": "network",
    "Patterns": "patterns",
    "Arithmetic": "arithmetic",
    "Diagnosis": "diagnosis",
    "Hidden units": "hidden",
    "Table": "inrep",
    "Console": "console",
    "Learning curve": "curve",
}


def panel_in_link(name: str) -> PanelId | None:
    """The panel that `show NAME` means in a lesson's link."""
    return next((id_ for id_ in get_args(PanelId) if id_ == name), _RELEASED_TITLES.get(name))
