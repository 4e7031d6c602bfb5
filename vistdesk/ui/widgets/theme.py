"""Colours, icons and the small parts that every view is built from."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from math import ceil
from string import Template
from typing import TypeVar

from PySide6.QtCore import QDir, Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from vistdesk.system.folders import resource

W = TypeVar("W", bound=QWidget)
L = TypeVar("L", bound=QBoxLayout)
Margins = tuple[int, int, int, int]


@dataclass(frozen=True)
class Colours:
    page: str
    panel: str
    field: str
    line: str
    ink: str
    muted: str
    faint: str
    """Of what cannot be used yet."""
    accent: str
    """Under white text."""
    link: str
    """The accent as text."""
    glow: str
    found: str
    warning: str
    theme: str
    before: str
    caption: str
    after: str
    bridge: str


LIGHT = Colours(
    page="#fbf9f5", panel="#f1ede6", field="#ffffff", line="#dcd5ca", ink="#26221d", muted="#655d53", faint="#a39a8d",
    accent="#b84a25", link="#a8421f", glow="#f7e1d4", found="#f6d77a", warning="#fbe8c8",
    theme="#e9e2f3", before="#dceaf6", caption="#fdeccb", after="#dff0de", bridge="#f6dfe6",
)  # fmt: skip
DARK = Colours(
    page="#1e1c1a", panel="#282522", field="#33302c", line="#48433d", ink="#ece7df", muted="#b8b0a5", faint="#6f685f",
    accent="#bf4f27", link="#ec8d69", glow="#47302a", found="#7a5c14", warning="#54401d",
    theme="#3d3550", before="#263d52", caption="#524120", after="#2b452c", bridge="#51303c",
)  # fmt: skip


def colours() -> Colours:
    """Those that `apply_theme` chose."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_theme(application: QApplication, appearance: str = "system") -> None:
    dark_system = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if appearance == "dark" or (appearance == "system" and dark_system) else LIGHT
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.panel), QColor(chosen.page))
    for roles, colour in [
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), chosen.ink),
        ((role.Base, role.ToolTipBase), chosen.field),
        ((role.Window,), chosen.page),
        ((role.PlaceholderText,), chosen.muted),
        ((role.Highlight, role.Accent), chosen.accent),
        ((role.Link,), chosen.link),
        ((role.HighlightedText,), "white"),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.muted))
    application.setStyle("Fusion")
    application.setPalette(palette)
    QDir.setSearchPaths("icons", [str(resource("icons"))])
    application.setStyleSheet(Template(resource("window.qss").read_text(encoding="utf-8")).substitute(asdict(chosen)))


@cache
def icon(name: str) -> QIcon:
    return QIcon(f"icons:{name}.svg")


def quiet_button(name: str, picture: str = "", *, labelled: bool = True) -> QToolButton:
    """A button without a frame, for what is not the main action."""
    button = named(QToolButton(), name)
    button.setText(name)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if picture:
        button.setIcon(icon(picture))
    if labelled:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    else:
        button.setToolTip(name)
    return button


def rename(button: QToolButton, name: str, picture: str) -> None:
    """Give a button that shows only its picture another job."""
    if button.text() != name:
        named(button, name).setText(name)
        button.setToolTip(name)
        button.setIcon(icon(picture))


def keep_room(widget: W) -> W:
    """Nothing around it moves when it comes or goes."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)
    return widget


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that window.qss selects by."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


def row(
    *parts: QWidget | QLayout | None, spacing: int = 0, margins: Margins = (0, 0, 0, 0), wide: object = ...
) -> QHBoxLayout:
    """None is a stretch, and `wide` the part that takes the spare room."""
    return _filled(QHBoxLayout(), parts, spacing, margins, wide)


def column(
    *parts: QWidget | QLayout | None, spacing: int = 0, margins: Margins = (0, 0, 0, 0), wide: object = ...
) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins, wide)


def evenly_across(count: int, most: int) -> int:
    """How many to put in a row, so that the fewest rows are evenly full."""
    return ceil(count / ceil(count / max(most, 1)))


def boxed(layout: QLayout, style: str = "") -> QFrame:
    box = QFrame()
    box.setObjectName(style)
    box.setLayout(layout)
    return box


def _filled(layout: L, parts: Sequence[QWidget | QLayout | None], spacing: int, margins: Margins, wide: object) -> L:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is wide))
        else:
            layout.addWidget(part, int(part is wide))
    return layout


def plain_label(style: str, text: str = "", *, wrap: bool = False) -> QLabel:
    """A label that shows markup as it was typed. `style` names its rule in window.qss."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setObjectName(style)
    return label


def named(widget: W, name: str) -> W:
    """Give a control the name that screen readers say."""
    widget.setAccessibleName(name)
    return widget


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
