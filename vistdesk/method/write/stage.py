"""Write the sentence of each photo that needs one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

from PIL.Image import Image

from vistdesk.method.protocols import Models
from vistdesk.method.see.stage import vectors_of
from vistdesk.method.see.themes import Themes
from vistdesk.method.steps import Steps, fingerprint, manner, picture_of, seed_of
from vistdesk.method.write.beats import beats_of, brief_of
from vistdesk.method.write.prompts import Beat, Draft
from vistdesk.method.write.tasks import Line, Want
from vistdesk.story.evidence import evidence_of
from vistdesk.story.value import Chapter, Moment, Story, Text
from vistdesk.system.progress import Progress, Report

_RUNNERS_UP = 3


def sentence_basis(story: Story, moment: Moment, beat: Beat) -> str:
    """The path counts only as the user steered it here, since its weights also follow a neighbour's edits."""
    cues = beat.opens, beat.closes, beat.time, beat.place, beat.sight, beat.people, beat.company, beat.note
    steering = beat.pinned, [idea.text for idea in moment.steering.banned], story.weights
    return fingerprint(moment.caption.text, cues, steering, manner(story.settings), moment.sentence.draw)


def tell(story: Story, models: Models, copies: Path, drafting: Report | None = None) -> Steps:
    """`drafting` hears each sentence's words as they come."""
    beats = beats_of(story)
    steps = {photo: Progress("write", place, len(beats)) for place, photo in enumerate(beats)}
    bases = {moment.photo.id: sentence_basis(story, moment, beats[moment.photo.id]) for moment in story.moments}
    for c, chapter in enumerate(story.chapters):
        stale = [moment for moment in chapter.moments if _is_stale(story, moment, beats[moment.photo.id])]
        wants = {m.photo.id: want_of(m.sentence, bases[m.photo.id], [m], models, copies) for m in stale}
        if drafting:
            wants = {
                photo: replace(want, hear=partial(_pass_on, drafting, steps[photo])) for photo, want in wants.items()
            }
        lines = [Line(beats[m.photo.id], m.sentence.text, wants.get(m.photo.id)) for m in chapter.moments]
        answers = models.writer.sentences(brief_of(story, c), lines, partial(_pictures, chapter, copies))
        for moment in stale:
            yield replace(steps[moment.photo.id], story=story)
            sentence = written(next(answers), moment.sentence, bases[moment.photo.id], models)
            story = story.with_moment(replace(moment, sentence=sentence))
    return story


def want_of(old: Text, basis: str, moments: Sequence[Moment], models: Models, copies: Path) -> Want:
    """For a sentence about these moments, in place of `old`."""
    return Want(
        seed=seed_of(basis),
        banned=tuple(idea.text for moment in moments for idea in moment.steering.banned),
        refused=(old.generated,) if old.draw and old.generated else (),
        seen=" ".join(evidence_of(moment).seen for moment in moments),
        denies=_denial([moment for moment in moments if moment.caption.edited is None], models, copies),
    )


def written(drafts: Sequence[Draft], old: Text, basis: str, models: Models) -> Text:
    """After a retry, the sentence that stood can be chosen again."""
    best, *rest = drafts
    others = [draft.text for draft in rest][: _RUNNERS_UP - bool(old.draw)] + [old.generated] * bool(old.draw)
    others = [text for text in dict.fromkeys(others) if text not in ("", best.text)]
    return Text(best.text, basis=basis, score=best.score, draw=old.draw, others=tuple(others), by=models.tellers)


def _is_stale(story: Story, moment: Moment, beat: Beat) -> bool:
    """Which photo names a town follows the chapters, and a far-off edit can redraw those.

    So the town counts only where the user typed it, or where a new neighbour begins or ends an arrival.
    """
    if not moment.sentence.is_stale(sentence_basis(story, moment, beat)):
        return False
    for before, after in pairwise(story.moments):
        arrives = after.photo.place != before.photo.place
        if (
            after == moment
            and not (before.bridge and before.bridge.to == after.photo.id)
            and arrives == bool(beat.place)
        ):
            return True
    towns = {"", *(photo.place or "" for photo in story.photos)} if not story.settings.place else set()
    return all(moment.sentence.basis != sentence_basis(story, moment, replace(beat, place=town)) for town in towns)


def _pass_on(report: Report, step: Progress, words: str) -> None:
    report(replace(step, words=words))


def _denial(moments: Sequence[Moment], models: Models, copies: Path) -> Callable[[str], bool]:
    @cache
    def themes() -> list[Themes]:
        return [Themes(vectors_of([moment.photo], models, copies)[0], models.lexicon) for moment in moments]

    return lambda word: bool(moments) and all(each.belief(word) < 0 for each in themes())


def _pictures(chapter: Chapter, copies: Path) -> list[Image]:
    return [picture_of(photo, copies) for photo in chapter.photos]
