"""The Python API: tell, load, stretch and export."""

import os
import warnings
from collections.abc import Iterable, Mapping
from datetime import timedelta
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_args

from vistdesk.album.gathering import summary, temporary_folder
from vistdesk.app.begin import StoryOptions, begin_story
from vistdesk.app.engine import Engine
from vistdesk.app.photos import PhotoOptions, require_paths, select
from vistdesk.export.formats.archive import read_archive
from vistdesk.export.formats.record import story_record
from vistdesk.export.formats.text import as_text
from vistdesk.export.job import Job, Paper, Shape, ThemeName
from vistdesk.export.saving import export
from vistdesk.inference import loading
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.inference.loading import load_models
from vistdesk.library.store import Library
from vistdesk.story import stretch, value
from vistdesk.story.cast import cast_of
from vistdesk.story.graph import DEFAULT_WEIGHTS, Weights
from vistdesk.story.presentation import presented
from vistdesk.story.value import Settings, Tone, Voice
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import unreported

_Path = str | os.PathLike[str]
_Copies = Path | TemporaryDirectory[str]
"""A temporary folder lasts as long as a story holds it."""


class Story:
    """A story at one length. It never changes. `tell` and `load` make one."""

    def __init__(self, story: value.Story, story_id: int | None, copies: _Copies) -> None:
        self._story, self._id, self._copies = story, story_id, copies

    @property
    def id(self) -> int | None:
        """Its number in the library, or None if it is not there."""
        return self._id

    @property
    def title(self) -> str:
        return self._story.title.text

    @property
    def sentences(self) -> list[str]:
        return [sentence.text for sentence in stretch.sentences(self._story)]

    @property
    def min_length(self) -> int:
        return stretch.length_range(self._story)[0]

    @property
    def max_length(self) -> int:
        return stretch.length_range(self._story)[1]

    def stretch(self, length: int) -> "Story":
        """The story at so many sentences. It loads no model, and leaves the library as it is."""
        return Story(stretch.stretched(self._story, _whole("length", length)), self._id, self._copies)

    def export(
        self,
        file: _Path,
        *,
        paper: Paper = "a4",
        theme: ThemeName = "classic",
        cover: int | None = None,
        dedication: str | None = None,
        date: str | None = None,
        full_page: Iterable[int] = (),
        for_print: bool = False,
        shape: Shape = "landscape",
        narration: bool = True,
        music: _Path | None = None,
        collage: bool = False,
        everything: bool = False,
    ) -> list[Path]:
        """Write it in the format that the file's extension names, and give the files that were written."""
        job = Job(
            presented(self._story, cover=cover, dedication=dedication, date=date, full_page=list(full_page)),
            _folder(self._copies),
            _path(file),
            self._id,
            paper=_among("paper", paper, Paper),
            theme=_among("theme", theme, ThemeName),
            for_print=for_print,
            collage=collage,
            shape=_among("shape", shape, Shape),
            narration=narration,
            music=None if music is None else _path(music),
            everything=everything,
        )
        exported = export(job)
        for caution in exported.cautions:
            if caution.kind in ("font", "leftover") or (caution.kind == "coarse" and for_print):
                warnings.warn(caution.text, stacklevel=2)
        return exported.files

    def to_dict(self) -> dict[str, Any]:
        """What `vistdesk show --json` prints."""
        return story_record(self._story, self._id)

    def __str__(self) -> str:
        return as_text(self._story)

    def __repr__(self) -> str:
        return f"<Story {self.title!r}, {len(self.sentences)} sentences>"


def tell(
    photos: _Path | Iterable[_Path],
    *,
    length: int | None = None,
    pick: int | None = None,
    event: int | None = None,
    shift: Mapping[str, timedelta] | None = None,
    voice: Voice = "we",
    tone: Tone = "warm",
    people: str = "",
    about: str = "",
    who: Mapping[Any, str | Iterable[str]] | None = None,
    notes: Mapping[Any, str] | None = None,
    cover: _Path | None = None,
    place: str = "",
    occasion: str = "",
    title: str = "",
    weights: Weights = DEFAULT_WEIGHTS,
    seed: int = 0,
    device: str = "auto",
    save: bool = True,
) -> Story:
    """Tell the story of photos or folders, as `vistdesk tell` does. The models stay loaded for the next call."""
    paths = [*map(_path, [photos] if isinstance(photos, str | os.PathLike) else photos)]
    require_paths(paths)
    voice, tone, weights = (
        _among("voice", voice, Voice),
        _among("tone", tone, Tone),
        _among("weights", weights, Weights),
    )
    settings = Settings(voice, tone, people, place, occasion, _whole("seed", seed), about)
    engine = _engine(Lineup(device))
    library, staging = Library() if save else None, temporary_folder()
    wanted = StoryOptions(
        settings,
        title,
        length and _whole("length", length),
        weights,
        notes={_path(file): note for file, note in (notes or {}).items()},
        who={_path(file): _names(names) for file, names in (who or {}).items()},
        cover=None if cover is None else _path(cover),
    )
    if not all(isinstance(camera, str) and isinstance(by, timedelta) for camera, by in (shift or {}).items()):
        raise VistdeskError(f"The shift must give a timedelta for each camera's name, and not {shift!r}.")
    options = PhotoOptions(
        pick and _whole("pick", pick), shifts=shift or {}, event=event and _whole("event", event), named=wanted.named
    )
    album = select(paths, options, _folder(staging), unreported, partial(engine.look, download=True))
    draft = begin_story(album, wanted)
    if album.skipped:
        warnings.warn(f"Skipped {summary(album.skipped)}", stacklevel=2)
    story, _ = engine.update(draft, _folder(staging), unreported)
    try:
        return (
            Story(story, library.add(story, _folder(staging)), library.copies)
            if library
            else Story(story, None, staging)
        )
    except VistdeskError as error:
        warnings.warn(f"The story is not saved, but can be exported. {error}", stacklevel=2)
        return Story(story, None, staging)


def load(source: int | _Path) -> Story:
    """The library's story with this ID, or the story in a .vistdesk file. It loads no model."""
    if isinstance(source, int):
        library = Library()
        return Story(library.told(source), source, library.copies)
    staging = temporary_folder()
    return Story(read_archive(_path(source), _folder(staging)), None, staging)


@lru_cache(1)
def _engine(lineup: Lineup) -> Engine:
    return Engine(lineup, load_models, warnings.warn, load_image_text=loading.load_image_text)


def _folder(copies: _Copies) -> Path:
    return copies if isinstance(copies, Path) else Path(copies.name)


def _path(given: _Path) -> Path:
    return Path(given).expanduser()


def _names(given: str | Iterable[str]) -> list[str]:
    return [person.name for person in cast_of(given)] if isinstance(given, str) else list(given)


def _among(name: str, given: Any, choices: object) -> Any:
    if given not in get_args(choices):
        raise VistdeskError(f"The {name} cannot be {given!r}. Choose among {', '.join(get_args(choices))}.")
    return given


def _whole(name: str, given: int) -> int:
    if type(given) is not int or not -(2**63) <= given < 2**63:
        raise VistdeskError(f"The {name} must be a whole number of at most 64 bits, and not {given!r}.")
    return given
