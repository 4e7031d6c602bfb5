"""Give the story its title, and its chapters their headings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import mode

from vistdesk.method.protocols import Models
from vistdesk.method.steps import Steps, fingerprint, manner, seed_of
from vistdesk.method.write.beats import beats_of, brief_of, shown_in, told_in
from vistdesk.method.write.critic import stray_signs
from vistdesk.method.write.prompts import Beat, Brief, Draft, Told
from vistdesk.story.value import Story, Text
from vistdesk.system.progress import Progress
from vistdesk.text.words import stems

_OVERVIEW = 7
"""How many photos of a story with chapters its title is made from."""


def title_basis(story: Story) -> str:
    """Only the settings count: mending a sentence or adding a photo should not rename the story."""
    settings = story.settings
    return fingerprint(manner(settings), settings.people, settings.place, settings.about)


def entitle(story: Story, models: Models) -> Steps:
    basis, beats, several = title_basis(story), beats_of(story), len(story.chapters) > 1
    wanted: list[int | None] = [None] * story.title.is_stale(basis)
    wanted += [c for c, chapter in enumerate(story.chapters) if several and chapter.heading.is_stale(basis)]
    for done, c in enumerate(wanted):
        yield Progress("title", done, len(wanted), story)
        if c is None and several:
            brief, told = _overview(story, beats)
        else:
            brief, told = brief_of(story, c or 0), told_in(story.chapters[c or 0], beats)
        taken = [text.text for text in (story.title, *(h.heading for h in story.chapters)) if not text.is_stale(basis)]
        drafts = models.writer.titles(brief, told, seed_of(basis, [sentence for _, sentence in told]))
        best = _best(drafts, " ".join([brief.occasion, *(sentence for _, sentence in told)]), taken)
        text = Text(best.text, basis=basis, score=best.score, by=models.tellers)
        story = (
            replace(story, title=text) if c is None else story.with_chapter(c, replace(story.chapters[c], heading=text))
        )
    return story


def _best(drafts: Sequence[Draft], told: str, taken: Sequence[str]) -> Draft:
    """Prefer a title made of the story's own words, and not `taken` by the story or another chapter."""
    own = set(stems(told))

    def merit(draft: Draft) -> tuple[bool, bool, float]:
        words = stems(draft.text)
        shared = len(own.intersection(words)) / max(len(words), 1)
        sound = draft.finished and bool(words) and not stray_signs(draft.text, told)
        return sound, draft.text not in taken, draft.score + shared

    return max(drafts, key=merit)


def _overview(story: Story, beats: Mapping[str, Beat]) -> tuple[Brief, Told]:
    every = story.moments
    moments = [every[i * (len(every) - 1) // (_OVERVIEW - 1)] for i in range(_OVERVIEW)]
    occasion = story.settings.occasion or mode(chapter.occasion.text for chapter in story.chapters)
    brief = replace(brief_of(story, 0), photos=tuple(map(shown_in, moments)), occasion=occasion)
    return brief, [(replace(beats[m.photo.id], number=n), m.sentence.text) for n, m in enumerate(moments, 1)]
