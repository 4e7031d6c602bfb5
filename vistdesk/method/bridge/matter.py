"""Find what could be told in a gap that the story has not told."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from vistdesk.method.bridge.knowledge import Knowledge, Link, Shown
from vistdesk.method.write.prompts import Beat, Kind
from vistdesk.story.chapters import times_of_day
from vistdesk.story.evidence import evidence_of
from vistdesk.story.value import Moment, Source, Story
from vistdesk.text.words import expresses, naming_stems

WORTH: dict[Source, float] = {
    "about": 4,
    "user": 3,
    "sight": 2,
    "photo": -0.6,
    "time": -1,
    "detail": -2,
    "commonsense": -3,
    "knowledge": -3,
}
"""What a bridge adds, by its matter's source. An unpicked photo is too often told as a caption to be recommended."""
KINDS: dict[Source, Kind] = {"about": "about", "sight": "sight", "photo": "photo", "time": "time", "detail": "detail"}
"""As the writer knows them. To it, any other is an idea."""
_LINKS = 3
"""The most rivals that the knowledge graph brings to a gap."""
_LATER = 4
"""How many photos after a gap a link may reach."""
_LONG_PAUSE = timedelta(hours=2)


def matter_for(story: Story, gap: int, beats: Sequence[Beat], knowledge: Knowledge, passed: str) -> dict[str, Source]:
    """`beats` are those on both sides, and `passed` is the caption of a photo from the gap that was not picked."""
    leaving, arriving = story.moments[gap : gap + 2]
    told = f"{leaving.sentence.text} {arriving.sentence.text}"
    banned = [idea.text for moment in (leaving, arriving) for idea in moment.steering.banned]
    links = links_at(story, gap, knowledge)
    found: list[tuple[str, Source]] = [(leaving.aside, "about"), (passed, "photo")]
    found += [(link.text, "user") for link in links if link.is_own]
    found += [(sight, "sight") for sight in _sights(story, leaving)]
    found += [(_way(leaving, arriving, beats[1]), "time")]
    # What the owner said of a photo may correct what the models saw in it.
    details = [] if leaving.note or beats[0].sight else evidence_of(leaving).details[:3]
    found += [(", ".join(detail for detail in details if not expresses(detail, told)), "detail")]
    ideas = [*leaving.commonsense.after, *arriving.commonsense.before]
    on_path = [idea for idea in ideas if idea in (*beats[0].ideas, *beats[1].ideas)]
    fresh = [idea for idea in (*on_path, *ideas) if idea not in banned and not expresses(idea, told)]
    found += [(idea, "commonsense") for idea in list(dict.fromkeys(fresh))[:2]]
    found += [(link.text, "knowledge") for link in links if not link.is_own]
    matter: dict[str, Source] = {}
    for text, source in found:
        matter |= {text: source} if text and text not in matter else {}
    return matter


def links_at(story: Story, gap: int, knowledge: Knowledge) -> list[Link]:
    return knowledge.links([things_in(moment) for moment in story.moments[gap : gap + 1 + _LATER]], 0)[:_LINKS]


def things_in(moment: Moment) -> Shown:
    return naming_stems(evidence_of(moment).seen)


def _sights(story: Story, leaving: Moment) -> Iterator[str]:
    named = {evidence_of(moment).landmark for moment in story.moments}
    return (photo.landmark for photo in leaving.companions if photo.landmark not in named)


def _way(leaving: Moment, arriving: Moment, beat: Beat) -> str:
    """The town that comes next, unless its own sentence names it, or else a long pause."""
    towns = leaving.photo.place, arriving.photo.place
    if all(towns) and towns[0] != towns[1] and not beat.place:
        return f"on to {towns[1]}"
    pause = arriving.photo.since(leaving.photo)
    if not pause or not _LONG_PAUSE <= pause < timedelta(days=1):
        return ""
    return f"{round(pause / timedelta(hours=1))} hours later, {times_of_day([leaving.photo, arriving.photo])[1]}"
