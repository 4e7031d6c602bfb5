"""Colours and type, light or dark as the system is."""

from dataclasses import asdict, dataclass
from string import Template
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from vistdesk.folders import resource

W = TypeVar("W", bound=QWidget)


@dataclass(frozen=True)
class Colours:
    page: str
    panel: str
    field: str
    line: str
    ink: str
    muted: str
    accent: str
    warning: str
    theme: str
    before: str
    caption: str
    after: str


LIGHT = Colours(
    page="#fbf9f5", panel="#f1ede6", field="#ffffff", line="#dcd5ca", ink="#26221d", muted="#6f675c",
    accent="#b84a25", warning="#fbe8c8", theme="#e9e2f3", before="#dceaf6", caption="#fdeccb", after="#dff0de",
)  # fmt: skip
DARK = Colours(
    page="#1e1c1a", panel="#282522", field="#33302c", line="#48433d", ink="#ece7df", muted="#a89f93",
    accent="#d0603a", warning="#54401d", theme="#3d3550", before="#263d52", caption="#524120", after="#2b452c",
)  # fmt: skip


def colours() -> Colours:
    return DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


def apply_look(application: QApplication) -> None:
    chosen = colours()
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.panel), QColor(chosen.page))
    for roles, colour in [
        ((role.WindowText, role.Text, role.ButtonText), chosen.ink),
        ((role.Base,), chosen.field),
        ((role.PlaceholderText,), chosen.muted),
        ((role.Highlight, role.Accent), chosen.accent),
        ((role.HighlightedText,), "white"),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.muted))
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setStyleSheet(Template(resource("window.qss").read_text(encoding="utf-8")).substitute(asdict(chosen)))


def plain_label(style: str, text: str = "", *, wrap: bool = False) -> QLabel:
    """A label that shows markup as it was typed. `style` names its rule in window.qss."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setObjectName(style)
    return label


def named(widget: W, name: str) -> W:
    """Give a control the name that screen readers say."""
    widget.setAccessibleName(name)
    return widget
