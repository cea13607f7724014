"""Shows Markdown: the lessons beside the model, and the manual."""

import re
from bisect import bisect_right
from pathlib import Path
from urllib.parse import unquote

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser, QWidget

from pdpsim.commands import Shell
from pdpsim.commands.lessons import SCHEME, LessonShell, parse_link
from pdpsim.formats.files import read_text
from pdpsim.gui.bridge import commands
from pdpsim.gui.bridge.controller import Controller
from pdpsim.gui.bridge.panel_ids import panel_in_link
from pdpsim.model.errors import PdpError
from pdpsim.model.steps import Steps

_NUMBER = re.compile(r"[−-]?[\d.,]+")
_FEATURES = (
    QTextDocument.MarkdownFeature.MarkdownDialectGitHub
    | QTextDocument.MarkdownFeature.MarkdownNoHTML
)


class Reader(QTextBrowser):
    def __init__(self, controller: Controller) -> None:
        super().__init__(openLinks=False)
        self._controller = controller
        self.path: Path | None = None
        self._text = ""
        self._followed: set[int] = set()
        """The links whose commands have all been carried out, by their positions."""
        self._links: list[int] = []
        self.anchorClicked.connect(self._follow)
        controller.theme_changed.connect(self._typeset)

    def read(self, path: Path) -> bool:
        """Gives whether the file could be read."""
        try:
            self._text, self.path, self._followed = read_text(path), path, set()
        except PdpError as error:
            self._controller.tell("error", str(error))
            return False
        self._typeset()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.verticalScrollBar().setValue(0)
        return True

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Pictures come from beside the file, and are made to fit."""
        image = QImage(str(self.path.parent / QUrl(name).path())) if self.path else QImage()
        image.setDevicePixelRatio(max(1.0, image.width() / max(200, self.viewport().width() - 60)))
        return image

    def _typeset(self) -> None:
        theme, document, bar = self._controller.theme, self.document(), self.verticalScrollBar()
        share = bar.value() / max(1, bar.maximum())
        document.setDefaultFont(theme.font())
        document.setMarkdown(self._text, _FEATURES)
        batch = QTextCursor(document)
        batch.beginEditBlock()  # Else a long page is laid out again after every change.
        document.setDocumentMargin(0.9 * theme.em)
        document.setIndentWidth(1.6 * theme.em)
        block = document.begin()
        while block.isValid():
            self._space_out(block)
            block = block.next()
        self._mark_links_and_answers()
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                style = frame.format()
                style.setBorderBrush(QColor(theme.border))
                style.setBorderCollapse(True)
                style.setBorder(1)
                style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                style.setCellSpacing(0)
                style.setCellPadding(theme.em / 3)
                frame.setFormat(style)
        batch.endEditBlock()
        bar.setValue(round(share * bar.maximum()))

    def _mark_links_and_answers(self) -> None:
        """A number in bold is an answer. It is covered until the link before it is followed."""
        theme, block, self._links = self._controller.theme, self.document().begin(), []
        link_end, link = -1, ""
        while block.isValid():
            for span in block.textFormats():
                start, style = block.position() + span.start, QTextCharFormat()
                cursor = QTextCursor(self.document())
                cursor.setPosition(start)
                cursor.setPosition(start + span.length, QTextCursor.MoveMode.KeepAnchor)
                if span.format.isAnchor():
                    style.setFontUnderline(True)
                    goes_on = (start, span.format.anchorHref()) == (link_end, link)
                    link_end, link = start + span.length, span.format.anchorHref()
                    if link.startswith(SCHEME) and not goes_on:  # Else only the font changed.
                        self._links.append(start)
                elif span.format.font().bold() and _NUMBER.fullmatch(cursor.selectedText()):
                    is_covered = bool(self._links) and self._links[-1] not in self._followed
                    style.setForeground(QColor(theme.fixed if is_covered else theme.ink))
                    style.setBackground(QColor(theme.fixed if is_covered else theme.paper))
                if style.properties():
                    cursor.mergeCharFormat(style)
            block = block.next()

    def _space_out(self, block: QTextBlock) -> None:
        em, style, cursor = self._controller.theme.em, block.blockFormat(), QTextCursor(block)
        is_code = style.hasProperty(QTextFormat.Property.BlockCodeLanguage)
        if level := style.headingLevel():
            style.setTopMargin(em * (level > 1))
            cursor.movePosition(
                QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor
            )
            font = QTextCharFormat()
            font.setFont(self._controller.theme.font(1.4 if level == 1 else 1.12, bold=True))
            cursor.setCharFormat(font)
        if is_code:
            style.setBackground(QColor(self._controller.theme.tile))
            style.setNonBreakableLines(False)
        elif not cursor.currentTable():
            style.setBottomMargin(0.6 * em)
        cursor.setBlockFormat(style)

    def _follow(self, url: QUrl) -> None:
        target = unquote(url.toString(QUrl.ComponentFormattingOption.FullyEncoded))
        if self.path is None:
            return
        if target.startswith(SCHEME):
            self._run_link(target, self.path)
        elif url.scheme() in ("http", "https"):
            QDesktopServices.openUrl(url)
        elif url.isRelative() and url.path().endswith(".md"):
            self.read(self.path.parent / url.path())

    def _run_link(self, target: str, lesson: Path) -> None:
        controller, (texts, panels) = self._controller, parse_link(target)
        lines = [commands.verbatim(text) for text in texts]

        clicked = max(0, bisect_right(self._links, self.textCursor().position()) - 1)
        followed, link = self._followed, self._links[clicked : clicked + 1]

        def job(shell: Shell) -> Steps[None]:
            return LessonShell(shell.simulation, shell.host, lesson).running(
                commands.together(lines)
            )

        def show() -> None:
            for panel_id in filter(None, map(panel_in_link, panels)):
                controller.show_panel(panel_id)

        def done() -> None:
            show()
            followed.update(link)
            self._mark_links_and_answers()

        show()  # Now, to watch it happen, and again for a panel that only the new model has.
        for line in lines:
            controller.echo(line)
        if lines:
            controller.submit_in_turn(job, then=done)
        else:
            done()


class Manual(Reader):
    def __init__(self, controller: Controller, parent: QWidget) -> None:
        super().__init__(controller)
        self.setParent(parent, Qt.WindowType.Window)
        self.setWindowTitle("pdpsim manual")
        self.resize(
            QSize(68 * controller.theme.em, 860).boundedTo(self.screen().availableSize() * 0.9)
        )
