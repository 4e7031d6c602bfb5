"""Every setting of the window."""

from dataclasses import dataclass
from typing import cast

from PySide6.QtCore import QByteArray, QLocale, QSettings
from PySide6.QtWidgets import QComboBox, QWidget

from vistdesk.export.formats import FORMATS
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.story.value import Settings, Tone, Voice
from vistdesk.system.errors import VistdeskError
from vistdesk.system.folders import settings_file
from vistdesk.ui.widgets.theme import named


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
_MODEL_KEYS = ("captioner", "captioner_server", "writer", "writer_server", "embedder")


def new_story_settings() -> Settings:
    return Settings(cast(Voice, VOICE.get()), cast(Tone, TONE.get()))


def lineup() -> Lineup:
    try:
        return Lineup(DEVICE.get(), **{key: str(_file().value(f"models/{key}", "")) for key in _MODEL_KEYS})
    except VistdeskError:  # the file was edited by hand
        return Lineup(DEVICE.get())


def save_lineup(chosen: Lineup) -> None:
    for key in _MODEL_KEYS:
        _file().setValue(f"models/{key}", getattr(chosen, key))


def restore_geometry(window: QWidget) -> bool:
    stored = _file().value("geometry")
    return isinstance(stored, QByteArray) and window.restoreGeometry(stored)


def save_geometry(window: QWidget) -> None:
    _file().setValue("geometry", window.saveGeometry())


def _file() -> QSettings:
    return QSettings(str(settings_file()), QSettings.Format.IniFormat)
