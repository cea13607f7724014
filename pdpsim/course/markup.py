"""Reads a lesson from its Markdown file. docs/lessons.md describes the few things added to that."""

import html
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt

from pdpsim.commands.table import split
from pdpsim.course.lesson import (
    Action,
    Fields,
    Goal,
    Lesson,
    Number,
    Part,
    Prose,
    Question,
    Start,
    Step,
    Text,
    Try,
)
from pdpsim.course.quantities import comparisons_in
from pdpsim.formats.files import read_text
from pdpsim.model.errors import PdpError, blame

SCHEME = "do:"
_MARKDOWN = MarkdownIt("gfm-like", {"html": False})
_QUESTIONS = ("Predict", "Explain", "Question")
_FOLLOWERS = {"Answer": _QUESTIONS, "Solution": ("Goal",)}
_KEYWORD = re.compile(
    r"\s*(?:(Predict|Explain|Question|Answer):|(Start|Try|Goal|Solution|Settings):(?=\s*`))", re.I
)
_CODE = re.compile(r"\s*`([^`]*)`(.*)", re.DOTALL)
_SPECIAL = re.compile(
    r'href="do:(?P<link>[^"]*)"|\{\{(?P<live>[^{}]*)\}\}|<strong>(?P<bold>[−-]?[\d.,]+)</strong>'
)


class _Block(NamedTuple):
    kind: str
    """A keyword, or else title, heading or prose."""
    text: str
    line: int


def read_lesson(path: Path) -> Lesson:
    with blame(path):
        return _Builder(path).lesson()


class _Builder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._references: dict[str, Any] = {}  # Links may be defined anywhere in the file.
        self._blocks = list(_blocks_of(read_text(path), self._references))
        self._is_guided = any(block.kind in ("Start", "Try", "Goal") for block in self._blocks)
        self._actions: list[Action] = []
        self._numbers: list[Number] = []

    def lesson(self) -> Lesson:
        title = next((b.text for b in self._blocks if b.kind == "title"), self._path.stem)
        sections: dict[str, list[_Block]] = {}
        blocks: list[_Block] = []  # What comes before the first heading joins the first step.
        for block in self._blocks:
            if block.kind == "heading":
                blocks = [] if sections else blocks
                sections[_unique(block.text, sections)] = blocks
            elif block.kind != "title":
                blocks.append(block)
        steps = tuple(self._step(*section) for section in (sections or {title: blocks}).items())
        actions, numbers = tuple(self._actions), tuple(self._numbers)
        return Lesson(self._path, title, steps, actions, numbers, self._is_guided)

    def _step(self, title: str, blocks: list[_Block]) -> Step:
        first = len(self._actions)
        starts = [block for block in blocks if block.kind == "Start"]
        commands = ";".join(self._code(block)[0] for block in starts)
        line = starts[0].line if starts else 0
        parts: list[Part] = [Start(self._action(commands, line) if self._is_guided else None)]
        for k, block in enumerate(blocks):
            if block.kind in _FOLLOWERS:
                if not k or blocks[k - 1].kind not in (leaders := _FOLLOWERS[block.kind]):
                    expected = f"expected {leaders[0]}: just before {block.kind}:"
                    raise PdpError(expected, self._path, block.line)
            elif block.kind != "Start":
                names = [part.name for part in parts if isinstance(part, Question | Goal)]
                follower = next((b for b in blocks[k + 1 : k + 2] if b.kind in _FOLLOWERS), None)
                with blame(self._path, block.line):
                    parts.append(self._part(block, follower, names))
        return Step(title, tuple(parts), range(first, len(self._actions)))

    def _part(self, block: _Block, follower: _Block | None, names: list[str]) -> Part:
        if block.kind == "prose":
            return Prose(self._text(block))
        if block.kind in _QUESTIONS:
            text, name = self._text(block), _unique(_plain(block.text), names)
            return Question(text, name, block.kind, self._text(follower) if follower else ())
        code, words = self._code(block)
        if block.kind == "Settings":
            return Fields(tuple(split(code.replace(",", " "))))
        text = self._text(block._replace(text=words or f"`{code}`"))
        if block.kind == "Try":
            return Try(text, self._action(code, block.line))
        comparisons_in(code)  # A slip shows now, and not only to a student who gets this far.
        if follower is None or follower.kind != "Solution":
            raise PdpError("expected a Solution: after this goal, so that nobody is left stuck")
        action = self._action(self._code(follower)[0], follower.line)
        return Goal(text, _unique(_plain(words or code), names), code, action, block.line)

    def _code(self, block: _Block) -> tuple[str, str]:
        """What stands between backticks, and the words after that."""
        if not (match := _CODE.match(block.text)):
            raise PdpError("expected a second ` to end the commands", self._path, block.line)
        return " ".join(match[1].split("\n")), match[2].strip()

    def _action(self, text: str, line: int, *, is_aside: bool = False) -> Action:
        steps = [step.strip() for step in text.split(";") if step.strip()]
        # A panel's title may be two words. With three, `show` also selects a projection.
        shows = [step for step in steps if step.startswith("show ") and len(split(step)) < 4]
        panels = tuple(step.removeprefix("show ").strip() for step in shows)
        commands = tuple(step for step in steps if step not in shows)
        action = Action(len(self._actions), commands, panels, line, is_aside)
        is_first = not (is_aside or any(a.commands for a in self._actions if not a.is_aside))
        if self._is_guided and is_first and commands and not action.opens_model:
            action = action._replace(commands=("start bp", *commands))  # Not on whatever is open.
        self._actions.append(action)
        return action

    def _text(self, block: _Block) -> Text:
        rendered, done = _MARKDOWN.render(block.text, self._references).strip(), 0
        pieces: list[str | Number] = []
        for match in _SPECIAL.finditer(rendered):
            kind = match.lastgroup or ""
            source = html.unescape(match[kind])
            needed = [action.number for action in self._actions if not action.is_aside]
            piece: str | Number = match[0]
            if kind == "link":
                action = self._action(unquote(source), block.line, is_aside=self._is_guided)
                piece = f'href="{SCHEME}{action.number}"'
            elif needed and (kind == "live") == self._is_guided:
                piece = Number(needed[-1], " ".join(source.split()), self._is_guided, block.line)
                self._numbers.append(piece)
            pieces += [rendered[done : match.start()], piece]
            done = match.end()
        return (*pieces, rendered[done:])


def _blocks_of(source: str, references: dict[str, Any]) -> Iterator[_Block]:
    lines, tokens, done = source.split("\n"), _MARKDOWN.parse(source, references), 0
    has_title = False
    for k, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        first, end = token.map
        found: list[_Block] = []
        if token.type == "heading_open" and token.tag in ("h1", "h2"):
            kind = "heading" if token.tag == "h2" or has_title else "title"
            has_title |= kind == "title"
            found = [_Block(kind, _plain(tokens[k + 1].content), first + 1)]
        elif token.type == "blockquote_open":
            found = _keyword_blocks(lines[first:end], first + 1)
        if found:
            yield from _prose(lines, done, first)
            yield from found
            done = end
    yield from _prose(lines, done, len(lines))


def _prose(lines: list[str], first: int, end: int) -> Iterator[_Block]:
    if written := [k for k in range(first, end) if lines[k].strip()]:
        yield _Block("prose", "\n".join(lines[first:end]), written[0] + 1)


def _keyword_blocks(lines: list[str], first: int) -> list[_Block]:
    """None for an ordinary quotation."""
    blocks: list[_Block] = []
    for number, quoted in enumerate(lines, first):
        line = re.sub(r"^\s*> ?", "", quoted)
        if match := _KEYWORD.match(line):
            keyword = (match[1] or match[2]).title()
            blocks.append(_Block(keyword, line[match.end() :].lstrip(), number))
        elif not blocks:
            break
        else:
            blocks[-1] = blocks[-1]._replace(text=f"{blocks[-1].text}\n{line}")
    return blocks


def _plain(markdown: str) -> str:
    words = html.unescape(re.sub(r"<[^>]*>", "", _MARKDOWN.render(markdown)))
    return " ".join(re.sub(r"\{\{.*?\}\}", "…", words, flags=re.DOTALL).split())


def _unique(name: str, taken: Collection[str]) -> str:
    """The notebook knows steps and questions by their words, so that a lesson can be revised."""
    variants = (name, *(f"{name} ({k})" for k in range(2, len(taken) + 2)))
    return next(variant for variant in variants if variant not in taken)
