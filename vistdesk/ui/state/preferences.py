"""Every setting of the window."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from PySide6.QtCore import QByteArray, QLocale, QSettings
from PySide6.QtWidgets import QComboBox, QWidget

from vistdesk.export.formats import FORMATS
from vistdesk.inference.chat.lineup import Lineup, base_url
from vistdesk.story.value import Settings, Tone, Voice
from vistdesk.system.errors import VistdeskError
from vistdesk.system.folders import settings_file


@dataclass(frozen=True)
class Choice:
    key: str
    label: str
    options: dict[str, str]
    """Each value with its name. The first is the default."""

    def get(self) -> str:
        return self.understood(_stored(self.key)) or next(iter(self.options))

    def understood(self, typed: str) -> str:
        """The file may have been edited by hand, so a value or its name will do, in any case."""
        spellings = {word.casefold(): value for value, name in self.options.items() for word in (name, value)}
        return spellings.get(typed.casefold(), "")

    def set(self, value: str) -> None:
        _file().setValue(self.key, value)

    def box(self, name: str = "") -> QComboBox:
        box = QComboBox()
        box.setAccessibleName(name or self.label)
        for value, shown in self.options.items():
            box.addItem(shown, value)
        return box

    def setter(self, changed: Callable[[], object]) -> QComboBox:
        """A box that shows the setting and changes it."""
        box = self.box()
        box.setCurrentIndex(box.findData(self.get()))
        box.currentIndexChanged.connect(lambda: self.set(box.currentData()))
        box.currentIndexChanged.connect(lambda: changed())
        return box


APPEARANCE = Choice("appearance", "Appearance", {"system": "Follow the system", "light": "Light", "dark": "Dark"})
VOICE = Choice("voice", "Voice of a new story", {"we": "Told as “we”", "I": "Told as “I”", "they": "Told as “they”"})
TONE = Choice("tone", "Tone of a new story", {"warm": "Warm", "plain": "Plain", "playful": "Playful"})
FORMAT = Choice("format", "Format", {known.suffixes[0]: known.name for known in FORMATS})
_PAPERS = [("a4", "A4 paper"), ("letter", "Letter paper")]
_USES_LETTER = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada, QLocale.Country.Mexico)
_BOOKS = {"square": "Square book", "landscape": "Landscape book"}
PAPER = Choice("paper", "Paper", dict(_PAPERS[::-1] if _USES_LETTER else _PAPERS) | _BOOKS)
THEME = Choice("theme", "Theme", {"classic": "Classic theme", "modern": "Modern theme", "evening": "Evening theme"})
SHAPE = Choice("shape", "Shape", {"landscape": "Landscape", "portrait": "Portrait", "square": "Square"})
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
SEND_PHOTOS = Choice("models/send_photos_to_writer", "Send photos to the writer", {"false": "No", "true": "Yes"})
_CHOICES = (APPEARANCE, VOICE, TONE, FORMAT, PAPER, THEME, SHAPE, DEVICE, SEND_PHOTOS)
_MODEL_KEYS = ("captioner", "captioner_server", "writer", "writer_server", "embedder")


def new_story_settings() -> Settings:
    return Settings(cast(Voice, VOICE.get()), cast(Tone, TONE.get()))


def stored_models() -> dict[str, str]:
    """The names and addresses of a Lineup, as they stand in the file."""
    return {key: _stored(f"models/{key}") for key in _MODEL_KEYS}


def lineup() -> Lineup:
    models = stored_models()
    for role in _bad_addresses():  # the model's name is that server's, and means nothing without it
        models |= {role: "", f"{role}_server": ""}
    return Lineup(DEVICE.get(), **models, send_photos_to_writer=SEND_PHOTOS.get() == "true")


def save_models(**fields: str | bool) -> None:
    """Some fields of a Lineup."""
    for key, value in fields.items():
        _file().setValue(f"models/{key}", str(value).lower() if isinstance(value, bool) else value)


def mistakes() -> str:
    """What the file holds that cannot be followed, and what is done instead."""
    found = [
        f"{choice.key} is one of {', '.join(choice.options)}, not {typed[:40]!r}; {choice.get()} is used."
        for choice in _CHOICES
        if (typed := _stored(choice.key)) and not choice.understood(typed)
    ]
    found += [f"{cause} Until it is mended, the {role} is vistdesk’s own." for role, cause in _bad_addresses().items()]
    return f"In {settings_file()}: {' '.join(found)}" if found else ""


def _bad_addresses() -> dict[str, str]:
    causes = {}
    for role in ("captioner", "writer"):
        try:
            if server := _stored(f"models/{role}_server"):
                base_url(server)
        except VistdeskError as error:
            causes[role] = str(error)
    return causes


def restore_geometry(window: QWidget) -> bool:
    stored = _file().value("geometry")
    return isinstance(stored, QByteArray) and window.restoreGeometry(stored)


def save_geometry(window: QWidget) -> None:
    _file().setValue("geometry", window.saveGeometry())


def _stored(key: str) -> str:
    file = _file()
    key = key if file.contains(key) else next((each for each in file.allKeys() if each.lower() == key), key)
    value = file.value(key) or ""
    return (", ".join(value) if isinstance(value, list) else str(value)).strip()  # Qt splits at a bare comma


def _file() -> QSettings:
    return QSettings(str(settings_file()), QSettings.Format.IniFormat)
