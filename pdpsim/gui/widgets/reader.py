"""Shows text from a Markdown file, with its pictures and links."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QUrl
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
from PySide6.QtWidgets import QTextBrowser

from pdpsim.formats.files import read_text
from pdpsim.gui.bridge.controller import Controller
from pdpsim.model.errors import PdpError

_FEATURES = (
    QTextDocument.MarkdownFeature.MarkdownDialectGitHub
    | QTextDocument.MarkdownFeature.MarkdownNoHTML
)


class Page(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.path: Path | None = None

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Pictures come from beside the file, and are made to fit."""
        image = QImage(str(self.path.parent / QUrl(name).path())) if self.path else QImage()
        image.setDevicePixelRatio(max(1.0, image.width() / max(200, self.viewport().width() - 60)))
        return image


def linked_page(url: QUrl, source: Path) -> Path | None:
    """The Markdown file that a link in this one leads to. A web page opens in the browser."""
    if url.scheme() in ("http", "https"):
        QDesktopServices.openUrl(url)
    return source.parent / url.path() if url.isRelative() and url.path().endswith(".md") else None


def _anchor(heading: str) -> str:
    """What follows the # in a link to this heading, as GitHub spells it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class Reader(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self._text = controller, ""
        self.anchorClicked.connect(self._follow)
        controller.theme_changed.connect(self._typeset)

    def read(self, path: Path) -> bool:
        """Gives whether the file could be read."""
        try:
            self._text, self.path = read_text(path), path
        except PdpError as error:
            self._controller.tell("error", str(error))
            return False
        self._typeset()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.verticalScrollBar().setValue(0)
        return True

    def go_to_heading(self, is_wanted: Callable[[str], bool]) -> None:
        block = self.document().begin()
        while block.isValid():
            if block.blockFormat().headingLevel() and is_wanted(block.text()):
                self.setTextCursor(QTextCursor(block))
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top) - self._controller.theme.em)
                return
            block = block.next()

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
        page = linked_page(url, self.path) if self.path else None
        if url.toString().startswith("#") or (page and self.read(page)):
            self.go_to_heading(lambda heading: _anchor(heading) == url.fragment())
