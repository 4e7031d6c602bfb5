"""Read a planned story as the writer needs it: a brief for each chapter, and a beat for each photo."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import get_args

from vistdesk.method.see.occasions import is_solemn_day
from vistdesk.method.write.prompts import Beat, Brief, Shown, Told
from vistdesk.story.cast import Person, cast_of, named_in
from vistdesk.story.chapters import place_of, times_of_day
from vistdesk.story.evidence import evidence_of
from vistdesk.story.value import Chapter, Moment, Side, Story


def brief_of(story: Story, c: int) -> Brief:
    chapter, settings = story.chapters[c], story.settings
    return Brief(
        photos=tuple(map(shown_in, chapter.moments)),
        occasion=settings.occasion or chapter.occasion.text,
        voice=settings.voice,
        tone="quiet" if is_solemn_day(settings.occasion, chapter.solemn) else settings.tone,
        earlier=story.chapters[c - 1].moments[-1].sentence.text if c else "",
    )


def shown_in(moment: Moment) -> Shown:
    evidence = evidence_of(moment)
    return Shown(evidence.caption, evidence.tags)


def beats_of(story: Story) -> dict[str, Beat]:
    """By photo ID. A time, a town, a sight or a relation is given only where it is new."""
    moments, cast = story.moments, cast_of(story.settings.people)
    known = {moment.photo.id: evidence_of(moment, cast) for moment in moments}
    times = _changes(times_of_day([moment.photo for moment in moments]))
    sights = _changes(evidence.landmark for evidence in known.values())
    places = {moments[0].photo.id: story.settings.place} if story.settings.place else _arrivals(story)
    company = () if any(evidence.people for evidence in known.values()) else cast
    company = tuple(p for p in company if not p.teller and p not in named_in(story.settings.about, cast))
    met: set[Person] = set()
    beats: dict[str, Beat] = {}
    for chapter in story.chapters:
        for number, moment in enumerate(chapter.moments, 1):
            photo, i = moment.photo.id, len(beats)
            people = [person for person in known[photo].people if not person.teller or story.settings.voice == "they"]
            # A sentence that had to name the others too would have them all do what the note says of one.
            people = list(named_in(known[photo].note, people)) or people
            beats[photo] = Beat(
                number,
                opens=i == 0,
                closes=i == len(moments) - 1,
                time=times[i],
                place=places.get(photo, ""),
                sight=sights[i],
                people=_spelled(people, met),
                company=_spelled(company, met) if i == 0 else "",
                note=known[photo].note,
                ideas=tuple(filter(None, (chapter.graph.chosen(photo, side) for side in get_args(Side)))),
                pinned=tuple(idea.text for idea in moment.steering.pinned),
            )
            met.update(people)
    return beats


def told_in(chapter: Chapter, beats: Mapping[str, Beat]) -> Told:
    return [(beats[moment.photo.id], moment.sentence.text) for moment in chapter.moments]


def _spelled(people: Iterable[Person], met: set[Person]) -> str:
    return ", ".join(f"{p.name} ({p.relation})" if p.relation and p not in met else p.name for p in people)


def _changes(values: Iterable[str]) -> list[str]:
    return ["" if last in (value, f"next {value}") else value for last, value in pairwise(["", *values])]


def _arrivals(story: Story) -> dict[str, str]:
    """Each chapter's town, if it is a new one, at the first photo that was not taken in another."""
    arrivals, last = {}, ""
    for chapter in story.chapters:
        if (place := place_of(chapter.photos)) not in ("", last):
            arrivals[next(photo.id for photo in chapter.photos if photo.place in (place, None))] = last = place
    return arrivals
