"""The dialog that changes the settings."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from vistdesk.inference.chat.lineup import Lineup
from vistdesk.ui.dialogs.model_settings import ModelSettings
from vistdesk.ui.state.preferences import APPEARANCE, DEVICE, TONE, VOICE, Choice, lineup, save_lineup
from vistdesk.ui.widgets.theme import column


class SettingsDialog(QDialog):
    """A choice takes effect when it is made."""

    def __init__(self, parent: QWidget, changed: Callable[[Choice | None], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._changed = changed
        form = QFormLayout(horizontalSpacing=20, verticalSpacing=12)
        for choice in (APPEARANCE, VOICE, TONE, DEVICE):
            box = choice.box()
            box.setCurrentIndex(box.findData(choice.get()))
            box.currentIndexChanged.connect(lambda _, choice=choice, box=box: self._choose(choice, box.currentData()))
            form.addRow(choice.label, box)
        done = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        done.rejected.connect(self.reject)
        self.models = ModelSettings(lineup(), self._choose_models)
        self.setLayout(column(form, self.models, done, spacing=24, margins=(28, 24, 28, 20)))

    def _choose(self, choice: Choice, value: str) -> None:
        choice.set(value)
        self._changed(choice)

    def _choose_models(self, chosen: Lineup) -> None:
        save_lineup(chosen)
        self._changed(None)
