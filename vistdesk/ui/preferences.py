"""Every setting of the window, and the dialog that changes them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from PySide6.QtCore import QByteArray, QLocale, QSettings, Qt
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QWidget

from vistdesk.export.formats import FORMATS
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.story.value import Settings, Tone, Voice
from vistdesk.system.errors import VistdeskError
from vistdesk.system.folders import settings_file
from vistdesk.ui.look import column, named
from vistdesk.ui.model_settings import FIELDS, ModelSettings


@dataclass(frozen=True)
class Choice:
    key: str
    label: str
    options: dict[str, str]
    """Each value with its name. The first is the default."""

    def get(self) -> str:
        stored = str(_file().value(self.key))
        return stored if stored in self.options else next(iter(self.options))

    def set(self, value: str) -> None:
        _file().setValue(self.key, value)

    def box(self, name: str = "") -> QComboBox:
        box = named(QComboBox(), name or self.label)
        for value, shown in self.options.items():
            box.addItem(shown, value)
        return box


APPEARANCE = Choice("appearance", "Appearance", {"system": "Follow the system", "light": "Light", "dark": "Dark"})
VOICE = Choice("voice", "Voice of a new story", {"we": "Told as “we”", "I": "Told as “I”", "they": "Told as “they”"})
TONE = Choice("tone", "Tone of a new story", {"warm": "Warm", "plain": "Plain", "playful": "Playful"})
FORMAT = Choice("format", "Format", {known.suffixes[0]: known.name for known in FORMATS})
_PAPERS = [("a4", "A4 paper"), ("letter", "Letter paper")]
_USES_LETTER = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada, QLocale.Country.Mexico)
PAPER = Choice("paper", "Paper", dict(_PAPERS[::-1] if _USES_LETTER else _PAPERS))
DEVICE = Choice(
    "device",
    "Write with",
    {
        "auto": "The fastest available",
        "cpu": "The processor",
        "cuda": "An NVIDIA graphics card",
        "mps": "Apple graphics",
    },
)


def new_story_settings() -> Settings:
    return Settings(cast(Voice, VOICE.get()), cast(Tone, TONE.get()))


def lineup() -> Lineup:
    try:
        return Lineup(DEVICE.get(), **{key: str(_file().value(f"models/{key}", "")) for key in FIELDS})
    except VistdeskError:  # the file was edited by hand
        return Lineup(DEVICE.get())


def restore_geometry(window: QWidget) -> bool:
    stored = _file().value("geometry")
    return isinstance(stored, QByteArray) and window.restoreGeometry(stored)


def save_geometry(window: QWidget) -> None:
    _file().setValue("geometry", window.saveGeometry())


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
        for key in FIELDS:
            _file().setValue(f"models/{key}", getattr(chosen, key))
        self._changed(None)


def _file() -> QSettings:
    return QSettings(str(settings_file()), QSettings.Format.IniFormat)
