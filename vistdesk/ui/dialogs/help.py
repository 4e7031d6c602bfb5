"""A short guide to the window, and its keys."""

from collections.abc import Mapping
from html import escape

from PySide6.QtWidgets import QDialogButtonBox, QTextBrowser, QWidget

from vistdesk.system.folders import resource
from vistdesk.ui.widgets.theme import Dialog, column, named


class HelpDialog(Dialog):
    def __init__(self, parent: QWidget, shortcuts: Mapping[str, str]) -> None:
        """`shortcuts` has the keys of each command, by its name."""
        super().__init__(parent, "vistdesk Help")
        self.page = named(QTextBrowser(), "Help")
        self.page.setObjectName("help")
        keys = "".join(f"<tr><td>{escape(name)}</td><td>{escape(key)}</td></tr>" for name, key in shortcuts.items())
        guide = resource("help.html").read_text(encoding="utf-8")
        self.page.setHtml(f"{guide}<table cellpadding='3'>{keys}</table>")
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.reject)
        self.setLayout(column(self.page, close, spacing=12, margins=(24, 12, 16, 16)))
        self.resize(min(640, parent.width() - 40), min(720, parent.height() - 40))
