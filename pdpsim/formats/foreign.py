"""Telling the user that a file is another program's, rather than misreading it."""

import re
from pathlib import Path

from pdpsim.model.errors import PdpError

_SIGNS = {
    "an ARFF file (Weka's)": r"(?im)^\s*@(relation|attribute)\s",
    "an SNNS pattern file": r"\A\s*SNNS pattern",
    "an SNNS network": r"\A\s*SNNS network",
    "a tlearn file": r"(?i)\A\s*((distributed|localist)\s+\d+[ \t]*\n|NODES:)",
    "a LENS file": r"(?m)\bI:[^;]*\sT:[^;]*;|^\s*[IB]:[\d\s.]+;\s*$|^\s*add(Net|Group)\s",
    "a FANN file": r"\AFANN_F",
    "a LIBSVM file": r"\A([-+\d.]+( \d+:[-+\d.e]+){2,} *\n){2}",
}


def refuse_foreign(text: str, path: Path) -> None:
    kinds = [kind for kind, sign in _SIGNS.items() if re.search(sign, text[:4000])]
    for kind in kinds + ["a FANN file"] * _is_fann_data(text):
        raise PdpError(
            f"this is {kind}, which pdpsim does not read. It reads the PDP handbook's files, and "
            "tables (.csv, .tsv or .xlsx) with a row for each pattern",
            path,
            1,
        )


def _is_fann_data(text: str) -> bool:
    """Three counts, and then a line of inputs and a line of targets for each pattern."""
    if not (counts := re.match(r"\s*(\d{1,9}) +(\d{1,9}) +(\d{1,9}) *\n", text)):
        return False
    patterns, inputs, targets = map(int, counts.groups())
    widths = [len(line.split()) for line in text[counts.end() :].split("\n") if line.strip()]
    return len(widths) == 2 * patterns and widths[:2] == [inputs, targets]
