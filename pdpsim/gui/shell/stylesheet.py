"""Gives the application a theme's colours and font. The style sheet selects on class names."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from pdpsim.figures.theme import Theme
from pdpsim.gui.widgets.basics import LARGEST_TAB_EM

_STYLE = """
QToolBar {{ border: 0; padding: 3px 6px; spacing: 2px; background: {window}; }}
QToolBar::separator {{ background: {border}; width: 1px; margin: 7px 6px; }}
QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px 5px; }}
#tools QToolButton {{ padding: 1px 5px; }}
QToolButton:hover, QToolButton:pressed {{ background: {border}; }}
QToolButton:checked {{ background: {border}; }}
QToolButton:focus {{ border-color: {accent}; }}
QToolButton::menu-indicator {{ image: none; }}
QToolButton#train {{ background: {accent}; color: {paper}; font-weight: bold; padding: 4px 10px; }}
QToolButton#train:focus {{ border-color: {ink}; }}
QToolButton#train:disabled {{ background: {border}; color: {muted}; }}
QToolButton#choice {{ border-color: {border}; background: {paper}; padding: 4px; }}
QToolButton#choice:checked {{ border-color: {accent}; background: {accent}; color: {paper}; }}
QToolButton#choice:focus {{ border-color: {ink}; }}
TabWidget::pane {{ border: 1px solid {border}; background: {paper}; }}
QTabBar::tab {{ padding: 5px 9px; color: {muted}; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {ink}; border-bottom-color: {accent}; }}
QTabBar::tab:hover {{ color: {ink}; }}
QTabBar::tab:selected:focus {{ background: {border}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QCheckBox::indicator:unchecked, QMenu::indicator:unchecked, QAbstractItemView::indicator:unchecked,
QGroupBox::indicator:unchecked {{ border: 1px solid {muted}; background: {paper}; }}
QSplitter::handle {{ background: {window}; }}
QHeaderView {{ background: {paper}; }}
QHeaderView::section {{ background: {paper}; color: {muted}; border: 0; padding: 1px 3px; }}
QHeaderView::section:horizontal {{ border-bottom: 1px solid {border}; }}
QTableCornerButton::section {{ background: {paper}; border: 0; }}
QTableView, QTextEdit {{ border: 0; background: {paper}; }}
LessonView, #page {{ background: {paper}; }}
QTextEdit#words {{ background: transparent; }}
QTextEdit#answer {{ border: 1px solid {border}; border-radius: 4px; }}
QTextEdit#answer:focus {{ border-color: {accent}; }}
#card {{ background: {tile}; border-radius: 6px; }}
NotebookWindow #card {{ background: {paper}; border: 1px solid {border}; border-radius: 5px; }}
#notice {{ background: {paper}; border: 1px solid {accent}; border-radius: 6px; }}
QLabel#keyword {{ color: {accent}; font-weight: bold; }}
QPushButton#main {{ background: {accent}; color: {paper}; font-weight: bold; }}
QPushButton#main:disabled {{ background: {border}; color: {muted}; }}
QLabel#answer {{ color: {accent}; }}
QLabel#muted {{ color: {muted}; }}
QLabel#error {{ color: {error}; }}
QLabel#heading {{ font-weight: bold; }}
QToolTip {{ background: {paper}; color: {ink}; border: 1px solid {border}; padding: 4px; }}
"""


def apply_theme(application: QApplication, theme: Theme) -> None:
    role, palette = QPalette.ColorRole, QPalette(QColor(theme.window), QColor(theme.window))
    colours = {
        theme.paper: (role.Base, role.Button, role.ToolTipBase, role.HighlightedText),
        theme.tile: (role.AlternateBase,),
        theme.ink: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        theme.muted: (role.PlaceholderText,),
        theme.accent: (role.Highlight, role.Accent, role.Link, role.LinkVisited),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    faded = QColor(theme.muted)
    faded.setAlphaF(0.55)
    for each in colours[theme.ink]:
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded)
    if application.styleSheet() == (sheet := _sheet(theme)):
        return
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setFont(theme.font())
    application.setStyleSheet(sheet)


def _sheet(theme: Theme) -> str:
    # A style sheet keeps widgets from following a change of the application's font.
    sizes = f"QWidget {{ font-size: {theme.em}px; }}"
    sizes += f"QTabBar, #tools QWidget {{ font-size: {min(theme.em, LARGEST_TAB_EM)}px; }}"
    return sizes + _STYLE.format_map(vars(theme))
