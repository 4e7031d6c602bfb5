"""The dialog that changes the settings."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QDialogButtonBox, QFormLayout, QStackedWidget, QTabBar, QWidget

from vistdesk.ui.dialogs.model_settings import ModelSettings
from vistdesk.ui.dialogs.writer_finder import WriterFinder
from vistdesk.ui.state.preferences import APPEARANCE, DEVICE, TONE, VOICE, Choice, lineup, mistakes
from vistdesk.ui.widgets.theme import Dialog, boxed, column, named, plain_label, row


class SettingsDialog(Dialog):
    """A choice takes effect when it is made. What few people need has a tab of its own."""

    def __init__(self, parent: QWidget, changed: Callable[[Choice | None], object]) -> None:
        super().__init__(parent, "Settings")
        self._changed = changed
        self.finder, self.models = WriterFinder(self._writer_found), ModelSettings(self._chosen)
        self.finished.connect(lambda: self.finder.background.close(finish=False))
        general = column(
            self._form(APPEARANCE, VOICE, TONE), plain_label("count", "Writer"), self.finder, None, spacing=10
        )
        general.insertSpacing(1, 14)
        advanced = column(self._form(DEVICE), self.models, None, spacing=16)
        self.tabs, pages = QTabBar(drawBase=False, expanding=False), QStackedWidget()
        for name, page in (("General", general), ("Advanced", advanced)):
            self.tabs.addTab(name)
            pages.addWidget(boxed(page))
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        segments = row(None, boxed(row(named(self.tabs, "Settings"), margins=(2, 2, 2, 2)), "segments"), None)
        self.mistakes = plain_label("message", wrap=True)
        done = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        done.rejected.connect(self.reject)
        self.setLayout(column(segments, pages, self.mistakes, done, spacing=18, margins=(28, 20, 28, 20)))
        self._show()

    def _form(self, *choices: Choice) -> QFormLayout:
        form = QFormLayout(horizontalSpacing=20, verticalSpacing=12)
        for choice in choices:
            form.addRow(choice.label, choice.setter(partial(self._chosen, choice)))
        return form

    def _show(self) -> None:
        self.finder.show_lineup(lineup())
        self.mistakes.setText(found := mistakes())
        self.mistakes.setVisible(bool(found))

    def _chosen(self, choice: Choice | None = None) -> None:
        self._show()
        self._changed(choice)

    def _writer_found(self) -> None:
        self.models.show_stored()
        self._chosen()
