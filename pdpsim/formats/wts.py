"""Weight files (.wts): every slot, receiver by receiver, then a bias for each unit."""

import re
from pathlib import Path

import numpy as np

from pdpsim.formats.files import read_text
from pdpsim.formats.words import Words
from pdpsim.model.arrays import Floats
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.limits import MAX_MAGNITUDE
from pdpsim.model.network import Network


def read_weights(path: Path, network: Network) -> Floats:
    text = re.sub(r"(?<=\.\d{3})-", " -", read_text(path))  # cl and aa wrote 0.125-0.250.
    try:
        values = np.array(text.replace("_", "?").split(), np.float64)  # NumPy reads 1_0 as ten.
    except ValueError:
        values = _read_slowly(text, path)
    if not np.all(np.abs(values) <= MAX_MAGNITUDE):
        values = _read_slowly(text, path)
    if len(values) == network.n_slots and not network.present[network.n_slots :].any():
        return np.append(values, np.zeros(network.n_units))
    if len(values) != network.size:
        raise PdpError(
            f"the file holds {counted(len(values), 'number')}, but this network needs "
            f"{network.size:,} ({network.n_slots:,} for weights, {network.n_units:,} for biases)",
            path,
            text.count("\n") + 1,
        )
    return values


def _read_slowly(text: str, path: Path) -> Floats:
    """Word by word, which takes typographic signs and names the line of a fault."""
    words, values = Words(text.split("\n"), path), []
    with words.blamed():
        while words.peek() is not None:
            values.append(words.number("a weight"))
    return np.array(values)


def weights_text(weights: Floats) -> str:
    return "\n".join(map(repr, weights.tolist())) + "\n"


def rows_text(weights: Floats, network: Network) -> str:
    """A line for each receiver, and no biases."""
    rows = (weights[network.slots(unit)].tolist() for unit in network.receivers)
    return "".join(" ".join(map(repr, row)) + "\n" for row in rows)
