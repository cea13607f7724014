"""Work out what each of a spreadsheet's columns is for.

Names, row numbers and notes are set aside. The target is then the column whose title says so, or
else the one at either end that looks most like an answer. In doubt, the user is asked.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from typing import Any

import numpy as np

from pdpsim.formats import choices as marks
from pdpsim.formats.choices import Choices
from pdpsim.formats.columns import classes_of
from pdpsim.formats.sheet import FEW_VALUES, NAME_TITLES, Column, Sheet
from pdpsim.model.errors import PdpError
from pdpsim.model.network import Network
from pdpsim.model.values import listing

_SUM_OR_DATE = re.compile(r"\d+([-+*/×_:]\d+)+( [\d:]+)?")
_ID_TITLE = re.compile(
    r"(?i:row\W?(names?|no|number)?|index|unnamed: 0|no\.?|(.*[\W_])?id)|.*[a-z]I[dD]"
)
_TARGET_TITLE = re.compile(
    r"target[:\s].*|%?(target|output|out)s?([\s_]?\d*|\[.*)|class|label", re.IGNORECASE
)
_LIKELY_TITLE = re.compile(
    r"species|variety|category|diagnosis|outcome|result|survived|digit|price|rent|salary",
    re.IGNORECASE,
)
_CLASS_TITLE = re.compile(r"(predict: )?(class|label|species|category|digit|type)", re.IGNORECASE)
_FREQUENCY_TITLE = re.compile(r"freq(uency)?\.?", re.IGNORECASE)
_WIDE = 8
"""In a table with more columns than this, being last is too little to decide a tie."""


class Look(IntEnum):
    """How much a column looks like the answer."""

    QUANTITY = 0
    LIKE_THE_REST = 1
    """It has the same few values as most of the columns."""
    NUMBERED = 2
    """Classes numbered from 0 or 1, or just two numbers."""
    TEXT = 3


class UnclearTargetError(PdpError):
    """The table does not show which column is to be learned."""

    def __init__(self, sheet: Sheet, candidates: list[int], choices: Choices) -> None:
        self.candidates = candidates
        self.choices = choices
        """All but the target."""
        names = listing([sheet.heading(k) for k in candidates], "or")
        title = sheet.columns[candidates[0]].title
        example = title if title.isidentifier() else candidates[0] + 1
        super().__init__(
            f"which column is the target? It could be {names}. Say which with import, as in "
            f"targets={example}, or give several, as in targets=3-5",
            sheet.source,
        )


def guess(sheet: Sheet, network: Network | None = None, given: Choices | None = None) -> Choices:
    """Fill in what `given` leaves open, from the titles, the cells and the network's size."""
    given = given or Choices()
    if given.inputs and given.targets:
        return given.settled(sheet)
    given = with_marked_columns(sheet, given)
    free = _free_columns(sheet, given)
    if not given.inputs and given.frequency is None and _is_rate(sheet, free, given, network):
        given = replace(given, frequency=frequency_among(sheet, free))
        free = [k for k in free if k != given.frequency]
    is_divided = False
    if given.inputs or given.targets:
        targets = list(given.targets or free)
    else:
        found = _as_network_divides(sheet, free, given, network)
        try:
            targets = (
                _titled_targets(sheet, free)
                or _attributes(sheet, free, given)
                or _target_by_look(sheet, free, given)
            )
        except UnclearTargetError:
            if not found:
                raise
        else:
            is_by_place = targets == free[-1:] or len(sheet.columns[targets[0]].values) < 3
            found = found if is_by_place and not _titled_targets(sheet, free) else []
        if is_divided := bool(found):
            targets = found
    inputs = given.inputs or tuple(k for k in free if k not in targets)
    choices = replace(given, inputs=inputs, targets=tuple(targets)).settled(sheet)
    is_divided |= network is not None and _widths(sheet, choices) == (
        network.n_inputs,
        network.n_outputs,
    )
    if len(targets) == 1 and not is_divided and _is_numbered_classes(sheet, targets[0]):
        return replace(choices, classes=choices.classes | {*targets})
    return choices


def guess_inputs(sheet: Sheet, given: Choices) -> Choices:
    """For a table that has no targets: every column that is of any use is an input."""
    given = with_marked_columns(sheet, given)
    return replace(given, inputs=given.inputs or tuple(_free_columns(sheet, given))).settled(sheet)


def _free_columns(sheet: Sheet, given: Choices) -> list[int]:
    """Those that have no use yet, and could be inputs or targets."""
    unused = [k for k in range(len(sheet.columns)) if k not in given.used]
    return [k for k in unused if k in given.classes or not _is_no_use(sheet, k, unused, given)]


def with_marked_columns(sheet: Sheet, given: Choices) -> Choices:
    """With the names, and with the columns whose titles a saved table would give them."""
    free = [k for k in range(len(sheet.columns)) if k not in given.used | given.classes]
    # In a saved table the marks follow the targets, so an input may have any title.
    after = max(_titled_targets(sheet, free), default=0) if _is_saved(sheet) else -1
    titles = {sheet.columns[k].title.lower(): k for k in free if k > after}
    marked = {"held_out": marks.HELD_OUT, "frequency": marks.FREQUENCY, "sequence": marks.SEQUENCE}
    singles: dict[str, Any] = {
        field: titles.get(title) for field, title in marked.items() if getattr(given, field) is None
    }
    labels = tuple(
        k for k in free if k > after and sheet.columns[k].title.startswith(marks.LABEL_MARK)
    )
    given = replace(given, labels=given.labels or labels, **singles)
    if given.name is not None:
        return given
    free = [k for k in free if k not in given.used]
    titled = (k for k in free if sheet.columns[k].title.lower() in NAME_TITLES)
    inner = free if given.targets or (given.inputs and free[-1:] == [0]) else free[:-1]
    names = [*titled, *(k for k in inner if _tells_rows_apart(sheet, k))]
    return replace(given, name=names[0] if names else None)


def _tells_rows_apart(sheet: Sheet, k: int) -> bool:
    """Whether it holds names, ids or row numbers."""
    column, count = sheet.columns[k], len(sheet.lines)
    if column.title.lower() in NAME_TITLES or (k == 0 and sheet.header_line and not column.title):
        return True
    if _is_titled_target(column) or not column.known or _is_saved(sheet):
        return False
    if not column.is_numeric or all(map(_SUM_OR_DATE.fullmatch, column.known)):
        return _seldom_repeats(column)
    if _ID_TITLE.fullmatch(column.title):
        return _seldom_repeats(column)
    if _LIKELY_TITLE.fullmatch(column.title):
        return False
    if len(sheet.columns) < 3 or count < (8 if k else 5) or len(column.values) < count:
        return False
    numbers = column.numbers if count < 12 else np.sort(column.numbers)  # They may be shuffled.
    return bool(np.all(np.diff(numbers) == 1) and numbers[0] % 1 == 0)


def _is_saved(sheet: Sheet) -> bool:
    """Whether pdpsim wrote it, so that every column is there for a reason."""
    ours = marks.TARGET_MARK, marks.SCALED_TARGET_MARK
    return sheet.columns[0].title == "name" and any(c.title.startswith(ours) for c in sheet.columns)


def _seldom_repeats(column: Column) -> bool:
    return 4 * len(set(column.known)) > 3 * len(column.known)


def _is_no_use(sheet: Sheet, k: int, unused: list[int], given: Choices) -> bool:
    """A second column of ids, dates, notes, a word that never changes, or one mostly empty."""
    column, count = sheet.columns[k], len(sheet.lines)
    if _is_titled_target(column) or _is_saved(sheet):
        return False
    if column.title and 2 * column.missing.sum() >= count + column.is_numeric:
        return True
    if column.is_numeric and column.known and all(map(_SUM_OR_DATE.fullmatch, column.known)):
        return True
    if not column.is_numeric and len(column.values) == 1 < count:
        return True
    may_be_target = k == unused[-1] and not given.targets and (column.is_numeric or count < 30)
    is_id = _ID_TITLE.fullmatch(column.title)
    return bool(is_id or not may_be_target) and _tells_rows_apart(sheet, k)


def _is_titled_target(column: Column) -> bool:
    return column.title.startswith(marks.SCALED_TARGET_MARK) or bool(
        _TARGET_TITLE.fullmatch(column.title)
    )


def _titled_targets(sheet: Sheet, free: list[int]) -> list[int]:
    ours, columns = (marks.TARGET_MARK, marks.SCALED_TARGET_MARK), sheet.columns
    return (
        [k for k in free if k >= len(columns) - sheet.paired]
        or [k for k in free if columns[k].title.startswith(ours)]
        or [k for k in free if _TARGET_TITLE.fullmatch(columns[k].title) and _varies(sheet, k)]
    )


def frequency_among(sheet: Sheet, columns: Sequence[int]) -> int | None:
    """The column whose title and numbers could say how often each row comes."""
    titled = (k for k in columns if _FREQUENCY_TITLE.fullmatch(sheet.columns[k].title))
    numeric = (k for k in titled if sheet.columns[k].is_numeric)
    return next((k for k in numeric if not np.any(sheet.columns[k].numbers < 0)), None)


def _is_rate(sheet: Sheet, free: list[int], given: Choices, network: Network | None) -> bool:
    """Beside other quantities, a frequency may be a measurement; and if last, the target."""
    if (found := frequency_among(sheet, free)) is None or found in given.classes or len(free) < 3:
        return False
    others = [sheet.columns[k] for k in free if k != found]
    has_targets = given.targets or _titled_targets(sheet, free) or found != free[-1]
    is_alone = all(_is_on_off(column) or not column.is_numeric for column in others)
    return bool(has_targets and is_alone and not _as_network_divides(sheet, free, given, network))


def _is_on_off(column: Column) -> bool:
    return column.is_numeric and (column.values <= {0, 1} or column.values <= {-1, 1})


def _attributes(sheet: Sheet, free: list[int], given: Choices) -> list[int]:
    """The on/off columns that end a table whose rows each ask a different question in the text
    columns before them, such as of an item and a relation. The other way round, it is in doubt."""
    texts = [k for k in free if not sheet.columns[k].is_numeric]
    rest = [k for k in free if k not in texts]
    if len(texts) < 2 or len(rest) < 3 or not all(_is_on_off(sheet.columns[k]) for k in rest):
        return []
    if len(set(zip(*(sheet.columns[k].cells() for k in texts), strict=True))) < len(sheet.lines):
        return []
    if texts[0] > rest[-1]:
        choices = replace(given, inputs=tuple(free)).settled(sheet)
        raise UnclearTargetError(sheet, [*texts[::-1][:4], rest[0]], choices)
    return rest if texts[-1] < rest[0] else []


def _varies(sheet: Sheet, k: int) -> bool:
    """One of several outputs may be constant, but a lone label that is tells nothing."""
    return len(sheet.columns[k].values) > 1 or sheet.columns[k].title.lower() not in (
        "class",
        "label",
    )


def _target_by_look(sheet: Sheet, free: list[int], given: Choices) -> list[int]:
    varying = [k for k in free if len(sheet.columns[k].values) > 1 or len(sheet.lines) < 4]
    if len(varying) < 2:
        return (varying or free)[-1:] or [len(sheet.columns) - 1]
    looks, first, last = _looks(sheet, varying), varying[0], varying[-1]
    rivals = [k for k in varying if looks[k] >= Look.NUMBERED]
    likely = [k for k in varying if _LIKELY_TITLE.fullmatch(sheet.columns[k].title)]
    if len(likely) == 1 and (likely[0] == last or looks[likely[0]] > looks[last]):
        return likely
    if not likely:
        is_outdone = looks[first] > looks[last] or (
            looks[first] == looks[last] and len(varying) > _WIDE
        )
        if not rivals or (last in rivals and not is_outdone):
            return [last]
        # Under a title, numbers from 1 could as well be a count, such as of rooms.
        may_be_count = looks[first] == Look.NUMBERED and sheet.header_line and not looks[last]
        # The one column of whole numbers, if it is last, could as well be what is asked for.
        whole = [k for k in varying[1:] if not np.any(sheet.columns[k].numbers % 1 > 0)]
        if rivals == [first] and not may_be_count and (whole != [last] or len(varying) < 5):
            return [first]
    ranked = sorted(
        {*likely, *rivals, last}, key=lambda k: (k not in (*likely, first, last), -looks[k], k)
    )
    raise UnclearTargetError(sheet, ranked[:5], replace(given, inputs=tuple(free)).settled(sheet))


def _looks(sheet: Sheet, columns: list[int]) -> dict[int, Look]:
    alike = Counter(sheet.columns[k].values for k in columns)

    def look(column: Column) -> Look:
        if column.is_numeric and not _is_numbered(column, FEW_VALUES * (1 + len(columns) // 16)):
            return Look.QUANTITY
        if alike[column.values] > max(1, len(columns) / 2):
            return Look.LIKE_THE_REST
        if column.is_numeric and len(columns) > 32 and np.mean(column.numbers == 0) > 0.8:
            return Look.QUANTITY  # Such as a pixel near the edge, which is seldom inked.
        return Look.NUMBERED if column.is_numeric else Look.TEXT

    return {k: look(sheet.columns[k]) for k in columns}


def _is_numbered(column: Column, most: int) -> bool:
    """Whether it holds a few whole numbers that recur: any two, or a run from 0 or 1."""
    if not 2 <= len(column.values) <= min(most, len(column.numbers) / 2):
        return False
    numbers = np.sort(list(column.values))
    is_run = numbers[0] in (0, 1) and np.all(np.diff(numbers) == 1)
    return bool(is_run or (len(numbers) == 2 and not np.any(numbers % 1)))


def _is_numbered_classes(sheet: Sheet, k: int) -> bool:
    """On and off need only one unit, so they stay numbers."""
    column = sheet.columns[k]
    if column.title.startswith(marks.TARGET_MARK) or not column.is_numeric:
        return False
    if _is_on_off(column):
        return False
    if _CLASS_TITLE.fullmatch(column.title):
        return not np.any(np.array(list(column.values)) % 1)
    return _is_numbered(column, FEW_VALUES * (1 + len(sheet.columns) // 16))


def _widths(sheet: Sheet, choices: Choices) -> tuple[int, ...]:
    return tuple(
        sum(len(classes_of(sheet, k)) if k in choices.classes else 1 for k in side)
        for side in (choices.inputs, choices.targets)
    )


def _as_network_divides(
    sheet: Sheet, free: list[int], given: Choices, network: Network | None
) -> list[int]:
    """The last columns, one for each output, if the others then make the network's inputs."""
    if network is None or not 0 < network.n_outputs < len(free):
        return []
    inputs, targets = free[: -network.n_outputs], free[-network.n_outputs :]
    choices = replace(given, inputs=tuple(inputs), targets=tuple(targets)).settled(sheet)
    return targets if _widths(sheet, choices) == (network.n_inputs, network.n_outputs) else []
