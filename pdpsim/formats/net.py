"""Network files (.net)."""

import re
import string
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pdpsim.formats.files import read_text
from pdpsim.formats.words import Words
from pdpsim.formats.wts import files_biases
from pdpsim.model.arrays import Bytes, Floats
from pdpsim.model.errors import PdpError, counted, quoted
from pdpsim.model.groups import layers, pools
from pdpsim.model.limits import MAX_UNITS
from pdpsim.model.network import (
    ABSENT,
    BASIC_CONSTRAINTS,
    Constraint,
    Network,
    Status,
    check_sizes,
)
from pdpsim.model.values import exact, full_name, to_integer, to_number
from pdpsim.model.wiring import grouped_by_depth

SIZES = ("nunits", "ninputs", "noutputs")
FROZEN = "frozen:"
"""Our own section, for frozen values that the alphabet has no room for."""
_SECTIONS = ("definitions:", "constraints:", "network:", "biases:", "sigmas:", FROZEN)
_ATTRIBUTES = ("random", "positive", "negative", "linked")
_PREDEFINED = {
    "r": Constraint(random=True),
    "p": Constraint(random=True, sign=1),
    "n": Constraint(random=True, sign=-1),
}
_DOT = ord(".")


class Definition(NamedTuple):
    name: str
    value: str
    line: int


class NetworkFile(NamedTuple):
    network: Network
    definitions: list[Definition]
    """The settings that the file makes, other than the sizes."""
    frozen: dict[int, float]
    """Values by place, for the weights that are listed as frozen."""
    n_inputs: int
    """What the file says, or 0. In harmony theory, these are the features."""


@dataclass
class _Block:
    receivers: range
    senders: range
    letters: Bytes
    """Character codes: a row per receiver, or a single one that fills the block."""


def read_network(
    path: Path, declared: Mapping[str, int] | None = None, *, pooled: bool | None = False
) -> NetworkFile:
    """`declared` gives sizes that were set by command, for a file that leaves them out.

    In a `pooled` network every unit takes input and there are no outputs. With None, a network
    is pooled if its file gives no number of outputs.
    """
    words = Words(read_text(path).split("\n"), path)
    sizes, definitions, constraints = dict(declared or {}), list[Definition](), dict(_PREDEFINED)
    blocks: list[_Block] | None = None
    rows: dict[str, list[_Block]] = {}  # The biases and the sigmas.
    listed: list[tuple[int, int | None, float]] = []

    def is_pooled() -> bool:
        return "noutputs" not in sizes if pooled is None else pooled

    def n_units() -> int:
        return _checked(sizes, is_pooled())

    with words.blamed():
        while words.peek() is not None:
            section = _section(words.take("a section"))
            if section == "definitions:":
                if blocks is not None or rows:
                    raise PdpError("definitions: must come before network: and biases:")
                _read_definitions(words, sizes, definitions)
            elif section == "constraints:":
                constraints |= _read_constraints(words)
            elif section == "network:":
                blocks = (blocks or []) + _read_blocks(words, n_units(), are_biases=False)
            elif section == FROZEN:
                listed += _read_frozen(words, n_units())
            else:
                found = _read_blocks(words, n_units(), are_biases=True)
                rows[section] = rows.get(section, []) + found
        if blocks is None:
            raise PdpError("expected a network: section, but the file ends")
        network, frozen = _build(n_units(), constraints, blocks, rows.get("biases:", [])), {}
        if is_pooled():
            sigmas = _sigmas(n_units(), constraints, rows["sigmas:"]) if "sigmas:" in rows else ()
            network = replace(network, sigmas=sigmas, lists_biases="biases:" in rows)
        else:
            ins, outs = sizes["ninputs"], sizes["noutputs"]
            groups = layers([size for size in (ins, n_units() - ins - outs, outs) if size])
            network = grouped_by_depth(replace(network, groups=groups))
        for receiver, sender, value in listed:
            if (place := network.place(receiver, sender)) is None:
                raise PdpError(f"the frozen weight to {receiver} from {sender} is in no block")
            frozen[place] = value
        network = network.with_status(np.array(list(frozen), np.int64), Status.HELD)
        return NetworkFile(network, definitions, frozen, sizes.get("ninputs", 0))


def _sigmas(
    n_units: int, constraints: Mapping[str, Constraint], blocks: list[_Block]
) -> tuple[float, ...]:
    codes = np.full(n_units, _DOT, np.uint8)
    for block in blocks:
        codes[block.senders.start : block.senders.stop] = block.letters[0]
    meanings = {**constraints, ".": Constraint(1.0)}
    sigmas = tuple(meanings.get(chr(code).lower(), Constraint()).value for code in codes)
    if min(sigmas) < 0:
        raise PdpError(f"expected sigmas of 0 or more, found {exact(min(sigmas))}")
    return sigmas


def _read_frozen(words: Words, n_units: int) -> Iterator[tuple[int, int | None, float]]:
    """Lines of a receiver, a sender (or `bias`) and a value."""
    for word in words.until_end("a receiver"):
        receiver = to_integer(word, "a receiver", 0, n_units - 1)
        sender = None if words.accept("bias") else words.integer("a sender", 0, n_units - 1)
        yield receiver, sender, words.number("a weight")


def _section(word: str) -> str:
    if word.upper() == "SNNS":
        raise PdpError("this is an SNNS network file; pdpsim reads those of the PDP handbook")
    return full_name(word, _SECTIONS, "a section")


def _read_definitions(words: Words, sizes: dict[str, int], definitions: list[Definition]) -> None:
    for name in words.until_end("a definition"):
        if name.lower() in _SECTIONS:
            raise PdpError(f"expected 'end' before {name}")
        value = words.take(f"a value for {quoted(name)}")
        if name.lower() in SIZES:
            sizes[name.lower()] = to_integer(value, f"a value for {name}", 1, MAX_UNITS)
        else:
            definitions.append(Definition(name, value, words.line))


def _checked(sizes: Mapping[str, int], is_pooled: bool) -> int:
    """The number of units."""
    for name in SIZES[:1] if is_pooled else SIZES:
        if name not in sizes:
            raise PdpError(f"expected {name} among the definitions, before this section")
    if not is_pooled:
        check_sizes(*(sizes[name] for name in SIZES))
    return sizes["nunits"]


def _read_constraints(words: Words) -> dict[str, Constraint]:
    constraints = {}
    for letter in words.until_end("a letter"):
        if not re.fullmatch("[A-Za-z]", letter):
            raise PdpError(f"expected a single letter or 'end', found {quoted(letter)}")
        constraint = Constraint()
        while words.more_on_line and (words.peek() or "").lower() != "end":
            word = words.take("an attribute")
            if not word[0].isalpha():
                constraint = replace(constraint, value=to_number(word))
                continue
            match full_name(word, _ATTRIBUTES, "a number or an attribute"):
                case "random":
                    constraint = replace(constraint, random=True)
                case "linked":
                    constraint = replace(constraint, linked=True)
                case sign:
                    constraint = replace(constraint, sign=1 if sign == "positive" else -1)
        constraints[letter.lower()] = constraint
    return constraints


def _read_blocks(words: Words, n_units: int, *, are_biases: bool) -> list[_Block]:
    """Biases are read as blocks of a single row, whose senders are the units."""
    if words.accept("end"):
        return []
    if not (words.peek() or "").startswith("%"):
        receivers = range(1 if are_biases else n_units)
        whole = _Block(receivers, range(n_units), _read_rows(words, len(receivers), n_units))
        if (word := words.take("'end'")).lower() != "end":
            raise PdpError(f"expected 'end' after the last row, found {quoted(word)}")
        return [whole]
    blocks = []
    for head in words.until_end("a block"):
        if not re.fullmatch("%[A-Za-z.]?", head):
            raise PdpError(f"expected a block, such as %r, or 'end', found {quoted(head)}")
        receivers = range(1) if are_biases else _read_range(words, "receiver", n_units)
        senders = _read_range(words, "unit" if are_biases else "sender", n_units)
        if head == "%":
            letters = _read_rows(words, len(receivers), len(senders))
        else:
            letters = np.array([[ord(head[1])]], np.uint8)
        blocks.append(_Block(receivers, senders, letters))
    return blocks


def _read_range(words: Words, what: str, n_units: int) -> range:
    first = words.integer(f"the block's first {what}", 0, n_units - 1)
    count = words.integer(f"the block's number of {what}s")
    if first + count > n_units:
        raise PdpError(
            f"the block's {what}s run from {first} to {first + count - 1}, "
            f"but the last unit is {n_units - 1}"
        )
    return range(first, first + count)


def _read_rows(words: Words, count: int, width: int) -> Bytes:
    expected, rows = f"a row of {counted(width, 'letter')} or dots", []
    for _ in range(count if width else 0):
        row = words.take(expected)
        while len(row) < width and words.more_on_line:
            row += words.take(expected)
        row = row.replace("…", "...")  # A word processor's ellipsis.
        if len(row) != width or not re.fullmatch("[A-Za-z.]*", row):
            raise PdpError(f"expected {expected}, found {quoted(row)} ({len(row)} long)")
        rows.append(row)
    return np.frombuffer("".join(rows).encode(), np.uint8).reshape(count, width)


def _build(
    n_units: int,
    constraints: Mapping[str, Constraint],
    blocks: list[_Block],
    biases: list[_Block],
) -> Network:
    blocks = [block for block in blocks if block.senders]
    first, stop = np.full(n_units, n_units), np.zeros(n_units, np.int64)
    for block in blocks:
        rows = slice(block.receivers.start, block.receivers.stop)
        first[rows] = np.minimum(first[rows], block.senders.start)
        stop[rows] = np.maximum(stop[rows], block.senders.stop)
    first = np.minimum(first, stop)
    network = Network.unconnected(pools([n_units]), first, stop - first)

    codes = np.full(network.size, _DOT, np.uint8)
    for block in blocks:
        letters = np.broadcast_to(block.letters, (len(block.receivers), len(block.senders)))
        for receiver, row in zip(block.receivers, letters, strict=True):
            start = network.offset[receiver] + block.senders.start - first[receiver]
            codes[start : start + len(row)] = row
    for block in biases:
        codes[network.n_slots :][block.senders.start : block.senders.stop] = block.letters[0]

    table = list(BASIC_CONSTRAINTS)
    for letter in sorted({chr(code).lower() for code in np.unique(codes)} - {"."}):
        learning = codes == ord(letter)
        network.letter[learning | (codes == ord(letter.upper()))] = len(table)
        network.status[learning] = Status.LEARNS
        table.append(constraints.get(letter, Constraint()))
    return replace(network, constraints=tuple(table))


def network_text(
    network: Network, weights: Floats, definitions: Mapping[str, int] | None = None
) -> str:
    """A file that the 1988 programs can read: each receiver is in one block only.

    A frozen or clamped value is written as a fixed letter of its own while the alphabet lasts.
    The rest are listed in a section of our own.
    """
    codes, constraints = _assign_letters(network, weights)
    text = codes.tobytes().decode()
    n_inputs = network.groups[0].size if network.sigmas else network.n_inputs
    sizes = zip(SIZES, (network.n_units, n_inputs, network.n_outputs), strict=True)
    values = {name: size for name, size in sizes if size} | dict(definitions or {})
    lines = ["definitions:", *(f"{name} {value}" for name, value in values.items()), "end"]
    if defined := [
        f"{letter} {_attributes(constraint)}"
        for letter, constraint in sorted(constraints.items())
        if _PREDEFINED.get(letter) != constraint
    ]:
        lines += ["constraints:", *defined, "end"]
    lines.append("network:")
    spans = np.column_stack([network.first, network.count])
    cuts = np.flatnonzero(np.any(spans[1:] != spans[:-1], axis=1)) + 1
    for units in np.split(np.arange(network.n_units), cuts):
        first, count = spans[units[0]]
        rows = [text[network.slots(unit)] for unit in units]
        where = f"{units[0]} {len(units)} {first} {count}"
        if len(used := set("".join(rows))) == 1:
            lines.append(f"%{used.pop()} {where}")
        elif used:
            lines += [f"% {where}", *rows]
    biases = f"% 0 {network.n_units}", text[network.n_slots :]
    lines += ["end", *["biases:", *biases, "end"] * files_biases(network)]
    lines += ["sigmas:", "end"] * bool(network.sigmas)  # Their values go in the weight file.
    if len(unlettered := np.flatnonzero((network.status == Status.HELD) & (codes == _DOT))):
        receivers, senders = network.ends()
        lines.append(FROZEN)
        for place in unlettered.tolist():
            is_bias = place >= network.n_slots
            ends = (
                (place - network.n_slots, "bias") if is_bias else (receivers[place], senders[place])
            )
            lines.append(f"{ends[0]} {ends[1]} {exact(weights[place])}")
        lines.append("end")
    return "\n".join([*lines, ""])


def _attributes(constraint: Constraint) -> str:
    sign = {0: "", 1: "positive", -1: "negative"}[constraint.sign]
    start = "random" if constraint.random else exact(constraint.value)
    return " ".join(filter(None, [start, sign, "linked" if constraint.linked else ""]))


def _assign_letters(network: Network, weights: Floats) -> tuple[Bytes, dict[str, Constraint]]:
    """Each place's character code, and what each letter means."""
    meanings: dict[str, Constraint] = {}

    def letter_for(constraint: Constraint) -> str | None:
        for letter, meaning in [*meanings.items(), *_PREDEFINED.items()]:
            if meaning == constraint == meanings.get(letter, meaning) and not constraint.linked:
                break
        else:
            spare = sorted(set(string.ascii_lowercase) - {*meanings}, key=lambda c: (c in "rpn", c))
            if not spare:
                return None
            letter = spare[0]
        meanings[letter] = constraint
        return letter

    codes = np.full(network.size, _DOT, np.uint8)
    held = network.status == Status.HELD
    for index in np.unique(network.letter[~held & (network.letter != ABSENT)]):
        places = network.letter == index
        if not (letter := letter_for(network.constraints[index])):
            raise PdpError("this network needs more than 26 letters; save it as a project")
        codes[places] = np.where(network.learns[places], ord(letter), ord(letter.upper()))
    codes[held] = _DOT
    for value in np.unique(weights[held])[: len(string.ascii_lowercase)]:
        if letter := letter_for(Constraint(float(value))):
            codes[held & (weights == value)] = ord(letter.upper())
    return codes, meanings
