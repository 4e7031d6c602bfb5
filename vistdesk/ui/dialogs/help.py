"""A short guide to the window, and its keys."""

from collections.abc import Mapping
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QWidget

from vistdesk.system.folders import resource
from vistdesk.ui.widgets.theme import column, named


class HelpDialog(QDialog):
    def __init__(self, parent: QWidget, shortcuts: Mapping[str, str]) -> None:
        """`shortcuts` has the keys of each command, by its name."""
        super().__init__(parent)
        self.setWindowTitle("vistdesk Help")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.page = named(QTextBrowser(), "Help")
        self.page.setObjectName("help")
        keys = "".join(f"<tr><td>{escape(name)}</td><td>{escape(key)}</td></tr>" for name, key in shortcuts.items())
        guide = resource("help.html").read_text(encoding="utf-8")
        self.page.setHtml(f"{guide}<table cellpadding='3'>{keys}</table>")
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.reject)
        self.setLayout(column(self.page, close, spacing=12, margins=(24, 12, 16, 16)))
        self.resize(min(640, parent.width() - 40), min(720, parent.height() - 40))
