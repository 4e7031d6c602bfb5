"""Read a planned story as the writer needs it: a brief for each chapter, a beat for each photo, and the gaps."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from statistics import mode

from vistdesk.method.write.prompts import HISTORY, Beat, Brief, Told, position_of
from vistdesk.story.chapters import place_of, times_of_day
from vistdesk.story.value import Chapter, Moment, Story
from vistdesk.text.meaning import Embedder, cosines
from vistdesk.text.tact import is_festive, is_solemn


@dataclass(frozen=True)
class Gap:
    moment: Moment
    to: str
    brief: Brief
    told: Told
    """Ends with the sentences on either side of the gap."""
    ideas: tuple[str, ...]
    pinned: bool
    """Whether the user pinned the ideas, so that no rival takes their place."""

    @property
    def beats(self) -> list[Beat]:
        return [beat for beat, _ in self.told[-2:]]

    @property
    def shores(self) -> tuple[str, ...]:
        """What its bridge depends on. The sentences are left out, so that changing one changes no other."""
        leaving, arriving = self.beats
        return self.to, leaving.caption, arriving.caption, *self.ideas


def brief_of(story: Story, c: int) -> Brief:
    chapter, settings = story.chapters[c], story.settings
    captions = tuple(moment.caption.text for moment in chapter.moments)
    occasion = settings.occasion or chapter.occasion.text
    solemn = is_solemn(occasion, () if settings.occasion else captions)  # the user knows better than the captions
    return Brief(
        captions=captions,
        occasion=occasion,
        voice=settings.voice,
        tone="warm" if solemn and settings.tone == "playful" else settings.tone,
        place=settings.place or place_of(chapter.photos),
        people=settings.people,
        earlier=story.chapters[c - 1].moments[-1].sentence.text if c else "",
        solemn=solemn,
    )


def beats_of(story: Story, embedder: Embedder) -> dict[str, Beat]:
    """Each photo's beat, by photo ID. The first names the occasion and place, and the one most like them the people."""
    # A note and the occasion would run together in one sentence.
    mentions = [(next((m for m in story.moments[:2] if not m.note), story.moments[0]), story.settings.occasion)]
    mentions += [(story.moments[0], story.settings.place)] if story.settings.place else _arrivals(story)
    times = iter(times_of_day([moment.photo for moment in story.moments]))
    if people := story.settings.people:
        # One sentence cannot hold everything.
        crowded = story.settings.occasion and story.settings.place
        hosts = (story.moments[1:] if crowded else ()) or story.moments
        likeness = cosines(embedder, [(people, moment.caption.text) for moment in hosts])
        mentions.append((hosts[likeness.index(max(likeness))], people))
    return {
        moment.photo.id: Beat(
            position_of(i, len(chapter.moments), opens=c == 0, closes=c == len(story.chapters) - 1),
            caption=moment.caption.text,
            before=chapter.graph.chosen(moment.photo.id, "before"),
            after=chapter.graph.chosen(moment.photo.id, "after"),
            time=next(times),
            note=moment.note,
            stressed=tuple(idea.text for idea in moment.steering.pinned),
            mention=tuple(name for where, name in mentions if name and where is moment),
            themes=moment.shown_themes,
        )
        for c, chapter in enumerate(story.chapters)
        for i, moment in enumerate(chapter.moments)
    }


def _arrivals(story: Story) -> list[tuple[Moment, str]]:
    """Each chapter's town, if it is a new one, with the first photo that was not taken in another."""
    arrivals: list[tuple[Moment, str]] = []
    for chapter in story.chapters:
        place = place_of(chapter.photos)
        if place and not (arrivals and arrivals[-1][1] == place):
            arrivals.append((next(m for m in chapter.moments if m.photo.place in (place, None)), place))
    return arrivals


def overview(story: Story, beats: Mapping[str, Beat]) -> tuple[Brief, Told]:
    """What a title is made from: the only chapter, or a few photos from all over the story."""
    if len(story.chapters) == 1:
        return brief_of(story, 0), told_in(story.chapters[0], beats)
    every = story.moments
    moments = [every[i * (len(every) - 1) // (HISTORY - 1)] for i in range(HISTORY)]
    brief = replace(
        brief_of(story, 0),
        captions=tuple(moment.caption.text for moment in moments),
        occasion=story.settings.occasion or mode(chapter.occasion.text for chapter in story.chapters),
        place=story.settings.place or place_of([moment.photo for moment in every]),
    )
    return brief, [(beats[moment.photo.id], moment.sentence.text) for moment in moments]


def told_in(chapter: Chapter, beats: Mapping[str, Beat]) -> Told:
    return [(beats[moment.photo.id], moment.sentence.text) for moment in chapter.moments]


def gaps_of(story: Story, beats: Mapping[str, Beat]) -> Iterator[Gap]:
    """Every gap, between chapters too. Its ideas are the two phrases that the path crosses it by, pinned first."""
    previous: Moment | None = None
    for c, chapter in enumerate(story.chapters):
        told = told_in(chapter, beats)
        for i, moment in enumerate(chapter.moments):
            if previous:
                leaving = beats[previous.photo.id]
                context = told[: i + 1] if i else [(leaving, previous.sentence.text), told[0]]
                ideas = tuple(dict.fromkeys(filter(None, [leaving.after, beats[moment.photo.id].before])))
                pinned = tuple(i for i in ideas if i in (*leaving.stressed, *beats[moment.photo.id].stressed))
                brief = brief_of(story, c)
                ideas = tuple(idea for idea in ideas if not (brief.solemn and is_festive(idea)))
                yield Gap(previous, moment.photo.id, brief, context, pinned or ideas or ("",), bool(pinned))
            previous = moment
