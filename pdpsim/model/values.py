"""Numbers and names as people type them."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import TypeVar

from pdpsim.model.errors import PdpError, quoted
from pdpsim.model.limits import MAX_MAGNITUDE

T = TypeVar("T")
Name = TypeVar("Name", bound=str)

Key = int | str
"""A unit or a pattern: its number, its name or the start of its name."""

# Word processors turn a hyphen into any of these.
_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"))
_UNPRINTABLE = re.compile("[\0-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SYMBOLS = {"+": 1.0, "-": -1.0, ".": 0.0}


def to_number(word: str | float, what: str = "a number") -> float:
    try:
        # Python alone would read the name 1_0 as ten.
        number = float(word.translate(_DASHES).replace("_", "?") if isinstance(word, str) else word)
    except (ValueError, TypeError, OverflowError):
        comma = re.fullmatch(r"\W?\d*,\d+", str(word))
        hint = " (write decimals with a point, and put spaces between values)" if comma else ""
        raise PdpError(f"expected {what}, found {quoted(str(word))}{hint}") from None
    if not abs(number) <= MAX_MAGNITUDE:
        raise PdpError(
            f"expected {what}, found {quoted(str(word))}: "
            f"numbers must be finite and within ±{readable(MAX_MAGNITUDE)}"
        )
    return number


def to_integer(
    word: str | float, what: str = "a whole number", low: int = 0, high: int = 2**53
) -> int:
    number = to_number(word, what)
    if not number.is_integer():
        raise PdpError(f"expected {what}, found {quoted(str(word))}, which is not whole")
    if not low <= number <= high:
        bounds = f"{low:,} or more" if number < low and high == 2**53 else f"{low:,} to {high:,}"
        raise PdpError(f"expected {what} ({bounds}), found {quoted(str(word))}")
    return int(number)


def to_pattern_value(word: str | float, what: str = "a pattern value") -> float:
    """A number, or the handbook's shorthand: + for 1, - for -1 and . for 0."""
    if isinstance(word, str) and (symbol := word.translate(_DASHES)) in _SYMBOLS:
        return _SYMBOLS[symbol]
    return to_number(word, what)


def to_name(text: object) -> str:
    """A name on one line, with nothing in it that cannot be shown or saved."""
    return " ".join(_UNPRINTABLE.sub(" ", str(text)).split())


def exact(number: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(number)).removesuffix(".0")


def readable(number: float, figures: int = 4, tiny: str = "almost 0") -> str:
    """For people: so many figures, or all those before the point, and never 3.9e-31."""
    size = abs(number)
    if not math.isfinite(number):
        return "unknown" if math.isnan(number) else "−∞" if number < 0 else "∞"
    if 0 < size < 1e-9:
        return tiny
    if size >= 1e12:
        digits, power = f"{size:.1e}".split("e")
        text = f"{digits.removesuffix('.0')}×10{str(int(power)).translate(_RAISED)}"
    elif size >= 10 ** (figures - 1):
        text = f"{size:,.0f}"
    else:
        text = format(Decimal(f"{size:.{figures}g}"), ",f")
    return "−" * bool(number < 0) + text


def choose(word: str, names: Sequence[str], what: str) -> int:
    """Find a name in any letter case. An exact name wins; otherwise an unambiguous prefix does."""
    if word in names:
        return names.index(word)
    folded = word.casefold()
    matches = [i for i, name in enumerate(names) if word and name.casefold().startswith(folded)]
    for i in matches:
        if names[i].casefold() == folded:
            return i
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise PdpError(f"{quoted(word)} could be {listing([names[i] for i in matches], 'or')}")
    known = f" ({listing(names, 'or')})" if names else ""
    raise PdpError(f"expected {what}{known}, found {quoted(word)}")


def full_name(word: str, names: Iterable[Name], what: str) -> Name:
    """The name that `choose` finds."""
    listed = list(names)
    return listed[choose(word, listed, what)]


def look_up(word: str, table: Mapping[str, T], what: str) -> T:
    """The entry under the name that `choose` finds."""
    return table[full_name(word, table, what)]


def locate(key: Key, names: Sequence[str], what: str) -> int:
    """The number of a unit or pattern."""
    if isinstance(key, str):
        is_number = re.fullmatch(r"0|[1-9][0-9]{0,9}", key)
        if not is_number or (int(key) >= len(names) and key in names):
            return choose(key, names, f"a {what}")
    if not 0 <= int(key) < len(names):
        known = f"they are numbered 0 to {len(names) - 1}" if names else "there are none yet"
        raise PdpError(f"there is no {what} {key}: {known}")
    return int(key)


def listing(names: Sequence[str], joint: str = "and", most: int = 12) -> str:
    """Names in a sentence: 'a, b and c'."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return f" {joint} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
