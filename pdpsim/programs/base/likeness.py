"""How like a wanted pattern a response is, by the three measures of the 1988 pa and aa.

ndp is the normalized dot product, nvl the normalized vector length, vcor the vector correlation.
"""

import math
from typing import Any

from pdpsim.engine.compiler import inlined

LIKENESS = [("ndp", float), ("nvl", float), ("vcor", float)]
"""Fields for a record in a program's state."""


def saved_likeness(record: str) -> dict[str, str]:
    """Their entries in `Program.saved`."""
    return {
        "normalized-dot-product": f"{record}.ndp",
        "normalized-vector-length": f"{record}.nvl",
        "vector-correlation": f"{record}.vcor",
    }


@inlined
def note_likeness(
    record: Any, count: float, product: float, squares: float, wanted_squares: float
) -> None:
    """From the sums over `count` units of wanted * response, response² and wanted²."""
    lengths = math.sqrt(squares * wanted_squares)
    record.ndp = product / count
    record.nvl = math.sqrt(squares / count)
    record.vcor = product / lengths if lengths > 0 else 0.0
