"""The themes and occasions that a photo is compared with, already embedded by the image-text model."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from vistdesk.system.folders import trained_model
from vistdesk.text.meaning import Vectors

FILE = "vectors.npz"


@dataclass(frozen=True)
class Occasion:
    text: str
    general: str
    """The word for it that is safe when the photos leave a doubt."""
    named: bool = True
    """False if photos cannot tell it from its neighbours."""
    solemn: bool = False
    broad: str = "day out"
    """The word that is left when even `general` is in doubt."""


@dataclass(frozen=True, eq=False)
class Lexicon:
    themes: tuple[str, ...]
    theme_vectors: Vectors
    occasions: tuple[Occasion, ...]
    occasion_vectors: Vectors


def listed_themes() -> tuple[str, ...]:
    return tuple(_lines("themes.txt"))


@cache
def listed_occasions() -> tuple[Occasion, ...]:
    occasions, broad = [], ""
    for line in _lines("occasions.txt"):
        general, _, texts = line.partition(": ")
        broad = broad if texts else line.strip("[]")
        occasions += [
            Occasion(text.strip("()"), general.lstrip("! "), text[0] != "(", general[0] == "!", broad)
            for text in filter(None, texts.split(", "))
        ]
    return tuple(occasions)


def shipped_lexicon() -> Lexicon:
    """`models/training/vocabulary.py` embeds it."""
    with np.load(trained_model("vocabulary") / FILE) as file:
        themes, occasions = (file[name].astype(np.float32) for name in ("themes", "occasions"))
    themes, occasions = (each / np.linalg.norm(each, axis=1, keepdims=True) for each in (themes, occasions))
    return Lexicon(listed_themes(), themes, listed_occasions(), occasions)


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1].lower() in 'aeiou' else 'a'} {noun}"


def _lines(name: str) -> list[str]:
    lines = (trained_model("vocabulary") / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
