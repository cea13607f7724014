"""Weight files (.wts): every slot, receiver by receiver, then any biases, then any sigmas."""

import re
from pathlib import Path

import numpy as np

from pdpsim.formats.files import read_text
from pdpsim.formats.words import Words
from pdpsim.model.arrays import Floats
from pdpsim.model.errors import PdpError, counted
from pdpsim.model.limits import MAX_MAGNITUDE
from pdpsim.model.network import Network


def files_biases(network: Network) -> bool:
    return network.lists_biases or bool(network.present[network.n_slots :].any())


def read_sigmas(path: Path, network: Network) -> tuple[float, ...]:
    """Of a file that `read_weights` has accepted."""
    if not network.sigmas:
        return ()
    sigmas = _read_slowly(read_text(path), path)[-network.n_units :]
    if sigmas.min() < 0:
        raise PdpError(f"expected sigmas of 0 or more, found {sigmas.min():g}", path)
    return tuple(sigmas.tolist())


def read_weights(path: Path, network: Network) -> Floats:
    text = re.sub(r"(?<=\.\d{3})-", " -", read_text(path))  # cl and aa wrote 0.125-0.250.
    try:
        values = np.array(text.replace("_", "?").split(), np.float64)  # NumPy reads 1_0 as ten.
    except ValueError:
        values = _read_slowly(text, path)
    if not np.all(np.abs(values) <= MAX_MAGNITUDE):
        values = _read_slowly(text, path)
    count, n_sigmas = len(values), len(network.sigmas)
    values = values[: max(0, count - n_sigmas)]
    if len(values) == network.n_slots and not network.present[network.n_slots :].any():
        return np.append(values, np.zeros(network.n_units))
    if len(values) != network.size:
        n_biases = network.n_units * files_biases(network)
        needs = {"weights": network.n_slots, "biases": n_biases, "sigmas": n_sigmas}
        parts = ", ".join(f"{n:,} for {what}" for what, n in needs.items() if n)
        raise PdpError(
            f"the file holds {counted(count, 'number')}, but this network needs "
            f"{sum(needs.values()):,} ({parts})",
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


def filed(network: Network, weights: Floats) -> Floats:
    """The numbers that this network's weight file holds."""
    return np.append(
        weights if files_biases(network) else weights[: network.n_slots], network.sigmas
    )


def weights_text(weights: Floats) -> str:
    return "\n".join(map(repr, weights.tolist())) + "\n"


def rows_text(weights: Floats, network: Network) -> str:
    """A line for each receiver, and no biases."""
    rows = (weights[network.slots(unit)].tolist() for unit in network.receivers)
    return "".join(" ".join(map(repr, row)) + "\n" for row in rows)
