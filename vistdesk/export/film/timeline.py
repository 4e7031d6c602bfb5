"""What is seen, read and heard at each second. The voice sets the pace or, without it, a reader's eye."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from vistdesk.export.document import Document
from vistdesk.export.layout.lines import Ruler
from vistdesk.export.layout.page import Style
from vistdesk.export.pictures import Picture

DISSOLVE = 0.8
"""All times are in seconds."""
_PAUSE, _AFTER, _SHORTEST, _COMPANION, _END = 0.5, 0.6, 4.0, 2.4, 1.2
_LETTERS_A_SECOND = 14
_MOST_LETTERS = 130
"""On the screen at once."""


@dataclass(frozen=True)
class Shot:
    picture: Picture
    start: float
    end: float
    """Its last moments dissolve into the next shot."""
    dimmed: bool = False


@dataclass(frozen=True)
class Cue:
    text: str
    label: str
    start: float
    end: float
    title: bool = False


@dataclass(frozen=True)
class Timeline:
    shots: list[Shot]
    cues: list[Cue]
    lines: list[tuple[float, str]]
    """When each text begins to be spoken."""

    @property
    def seconds(self) -> float:
        return self.shots[-1].end


def script(document: Document) -> list[str]:
    """All that is to be spoken."""
    headings = [part.heading for part in document.parts]
    return [document.title, *headings, *(text for passage in document.passages for text in passage.sentences)]


def timeline_of(document: Document, cover: Picture, speech: Mapping[str, float]) -> Timeline:
    """`speech` has the length of each text that is spoken."""
    film, now = Timeline([], [], []), 0.0

    def show(picture: Picture, seconds: float, *, dimmed: bool = False) -> None:
        nonlocal now
        film.shots.append(Shot(picture, now, now + seconds + DISSOLVE, dimmed))
        now += seconds

    def say(text: str, start: float) -> float:
        film.lines.extend([(start, text)] if text in speech else [])
        return max(speech.get(text, 0), len(text) / _LETTERS_A_SECOND * (0.6 if text in speech else 1.15), 1.2)

    def announce(title: str, dateline: str, picture: Picture, least: float) -> None:
        seconds = max(DISSOLVE + say(title, now + DISSOLVE) + _AFTER, least)
        film.cues.append(Cue(title, dateline, now + DISSOLVE / 2 if now else -1, now + seconds, title=True))
        show(picture, seconds, dimmed=True)

    announce(document.title, document.dateline, cover, 3.6)
    for part in document.parts:
        if part.heading:
            announce(part.heading, part.dateline, part.passages[len(part.passages) // 2].picture, 3.0)
        for passage in part.passages:
            moment = now + DISSOLVE
            for text in passage.sentences:
                seconds = say(text, moment)
                for piece, first, last in _pieces(text):
                    end = moment + last * seconds + (_PAUSE - 0.2 if last == 1 else 0)
                    film.cues.append(Cue(piece, passage.label, moment + first * seconds - 0.2 * (first == 0), end))
                moment += seconds + _PAUSE
            own = moment - _PAUSE + _AFTER - now - _COMPANION * len(passage.companions)
            show(passage.picture, max(own, _SHORTEST))
            for companion in passage.companions:
                show(companion, _COMPANION)
            last_cue = film.cues.pop()
            film.cues.append(Cue(last_cue.text, last_cue.label, last_cue.start, now + DISSOLVE / 4))
    film.shots.append(Shot((shot := film.shots.pop()).picture, shot.start, shot.end + _END))
    return film


def _pieces(text: str) -> Iterator[tuple[str, float, float]]:
    """A long sentence is shown in parts, each with the shares of its time at which it comes and goes."""
    counting = Ruler(lambda style, pieces: [style.size * len(piece) for piece in pieces])
    pieces = counting.lines(text, Style("", 1), _MOST_LETTERS, even=True) or ("",)
    total, done = sum(map(len, pieces)) or 1, 0
    for piece in pieces:
        yield piece, done / total, (done := done + len(piece)) / total
