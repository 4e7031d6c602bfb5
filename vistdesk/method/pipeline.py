"""Bring a Story up to date: make whatever is missing or stale, and nothing else."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Generator, Sequence
from dataclasses import asdict, replace
from math import ceil
from pathlib import Path
from typing import TypeVar

import msgspec
from PIL.Image import Image

from vistdesk.album.copies import open_copy
from vistdesk.method.bridge.bridging import needs_another_idea, planned_bridges, shown_in
from vistdesk.method.bridge.knowledge import Triple, knowledge_with
from vistdesk.method.plan.weighing import weighed
from vistdesk.method.protocols import Models
from vistdesk.method.write import choosing
from vistdesk.method.write.beats import Gap, beats_of, brief_of, gaps_of, overview, told_in
from vistdesk.method.write.critic import Critic
from vistdesk.method.write.prompts import Beat, Draft
from vistdesk.story.edits import text_of
from vistdesk.story.planning import routed, scenes_of
from vistdesk.story.value import Bridge, Commonsense, Moment, Story, Text
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import Progress
from vistdesk.text.meaning import distinct

_TRIES = 2
"""How often a sentence is drafted while the best draft breaks a rule or claims what its photo does not show."""
_WITNESSES = 5
"""The most photos that are asked about a chapter's occasion."""
_PHOTOS_AT_ONCE = 5
_GAPS_AT_ONCE = 2
"""Gaps are searched together to save time, but then cannot keep clear of each other's words."""

Item = TypeVar("Item")
Steps = Generator[Progress, None, Story]


def update(
    story: Story, models: Models, copies: Path, *, write: bool = True, relations: tuple[Triple, ...] = ()
) -> Steps:
    """Yield before each piece of work, and return the story. `copies` holds its display copies.

    Without `write`, stop when the story is planned. `relations` are the user's own.
    """
    models.writer.forget()
    story = replace(story, models=models.revisions)
    story = yield from _see(story, models, copies)
    story = yield from _infer(story, models)
    story = yield from _plan(story, models)
    if not write:
        return _with_occasion(story, 0, models, copies)  # all that the first sentence would still wait for
    story = yield from _write(story, models, copies)
    story = yield from _bridge(story, models, relations)
    story = yield from _title(story, models)
    return replace(story, settled=True)


def run(steps: Steps, report: Callable[[Progress], object]) -> tuple[Story, dict[str, float]]:
    """Take every step, and give the story with the seconds of each stage. `report` cancels by raising."""
    seconds: dict[str, float] = defaultdict(float)
    stage = "see"
    while True:
        started = time.perf_counter()
        try:
            progress = next(steps)
        except StopIteration as end:
            story: Story = end.value
            break
        finally:
            seconds[stage] += time.perf_counter() - started
        stage = progress.stage
        report(progress)
    return story, dict(seconds)


def _see(story: Story, models: Models, copies: Path) -> Steps:
    bases = {moment: _fingerprint(moment.photo.id, moment.photo.turns) for moment in story.moments}
    batches = _batches([moment for moment, basis in bases.items() if moment.caption.is_stale(basis)], _PHOTOS_AT_ONCE)
    for done, batch in enumerate(batches):
        yield Progress("see", done * _PHOTOS_AT_ONCE, sum(map(len, batches)), story)
        for moment, sight in zip(batch, models.captioner.see([_picture(m, copies) for m in batch]), strict=True):
            caption = replace(moment.caption, generated=sight.caption, basis=bases[moment])
            story = story.with_moment(replace(moment, caption=caption, themes=sight.themes))
    return story


def _infer(story: Story, models: Models) -> Steps:
    bases = {moment: _fingerprint(moment.caption.text) for moment in story.moments}
    batches = _batches(
        [moment for moment, basis in bases.items() if moment.commonsense.basis != basis], _PHOTOS_AT_ONCE
    )
    for done, batch in enumerate(batches):
        yield Progress("infer", done * _PHOTOS_AT_ONCE, sum(map(len, batches)), story)
        for moment, phrases in zip(batch, models.reasoner.infer([m.caption.text for m in batch]), strict=True):
            before = distinct(models.embedder, [*phrases["xNeed"], *phrases["xIntent"]])
            after = distinct(models.embedder, [*phrases["xEffect"], *phrases["xWant"]])
            story = story.with_moment(replace(moment, commonsense=Commonsense(before, after, bases[moment])))
    return story


def _plan(story: Story, models: Models) -> Steps:
    for c, chapter in enumerate(story.chapters):
        scenes = scenes_of(chapter)
        basis = _fingerprint(scenes, story.weights)
        if chapter.graph.basis != basis:
            yield Progress("plan", c, len(story.chapters), story)
            embedder = (story.weights.startswith("learned-") and models.layers_embedder) or models.embedder
            graph = weighed(scenes, story.weights, embedder, models.layers)
            story = story.with_chapter(c, routed(chapter, graph, basis))
    return story


def _write(story: Story, models: Models, copies: Path) -> Steps:
    beats = beats_of(story, models.embedder)
    bases = {m.photo.id: _sentence_basis(story, beats[m.photo.id], m.sentence) for m in story.moments}
    stale = [m.photo.id for m in story.moments if m.sentence.is_stale(bases[m.photo.id])]
    for c, chapter in enumerate(story.chapters):
        for i, moment in enumerate(chapter.moments):
            photo = moment.photo.id
            if photo not in stale:
                continue
            yield Progress("write", list(beats).index(photo), len(beats), story)
            story = _with_occasion(story, c, models, copies)
            brief, beat, told = brief_of(story, c), beats[photo], told_in(story.chapters[c], beats)[:i]
            following = chapter.moments[i + 1 : i + 2]
            successor = "".join(m.sentence.text for m in following if m.photo.id not in stale)
            others = [m.sentence.text for m in _farthest_first(story, photo) if m.photo.id not in stale]
            others += [moment.sentence.generated] if moment.sentence.draw else []
            critic = Critic(brief, [beat], others)
            drafts: list[Draft] = []
            for attempt in range(_TRIES):
                drafts += models.writer.sentences(
                    brief, told, beat, successor, critic.cost, _seed(bases[photo], attempt)
                )
                best = choosing.best_sentence(models.embedder, drafts, beat, critic)
                if critic.accepts(best.text):
                    break
            story = story.with_moment(replace(moment, sentence=_text(best, bases[photo], moment.sentence.draw)))
            stale.remove(photo)
    return story


def _sentence_basis(story: Story, beat: Beat, sentence: Text) -> str:
    """Saved stories hold this, so it must stay as it is, or one edit would write all their sentences again."""
    inputs = asdict(replace(beat, mention=tuple(name for name in beat.mention if name != story.settings.occasion)))
    del inputs["themes"]
    return _fingerprint(inputs, story.settings, sentence.draw)


def _with_occasion(story: Story, c: int, models: Models, copies: Path) -> Story:
    chapter = story.chapters[c]
    captions = [moment.caption.text for moment in chapter.moments]
    basis = _fingerprint(captions)
    if story.settings.occasion or not chapter.occasion.is_stale(basis):
        return story
    shown = " ".join([*captions, *(theme for moment in chapter.moments for theme in moment.shown_themes)])
    drafts = [*models.writer.occasions(captions), *choosing.GENERAL_OCCASIONS]
    seen = [moment for moment in chapter.moments if moment.caption.edited is None]  # the user knows the others better
    asked = seen[:: ceil(len(seen) / _WITNESSES) or 1]
    odds = models.captioner.occasion_odds([_picture(m, copies) for m in asked], [draft.text for draft in drafts])
    best = choosing.best_occasion(drafts, shown, odds)
    return story.with_chapter(c, replace(chapter, occasion=_text(best, basis)))


def _bridge(story: Story, models: Models, relations: tuple[Triple, ...]) -> Steps:
    last = story.moments[-1]
    if last.bridge and not last.bridge.sentence.is_fixed:
        story = story.with_moment(replace(last, bridge=None))
    gaps = list(gaps_of(story, beats_of(story, models.embedder)))
    shown = shown_in(story)
    bases = [_fingerprint(gap.shores, story.settings, text_of(gap.moment, "bridge").draw) for gap in gaps]
    stale = [
        i
        for i, bridge in enumerate(gap.moment.bridge for gap in gaps)
        if not bridge or bridge.sentence.is_stale(bases[i]) or needs_another_idea(bridge, shown)
    ]
    batches = _batches(stale, _GAPS_AT_ONCE)
    if batches:
        yield Progress("bridge", 0, len(batches), story)
    bridges = planned_bridges(story, gaps, stale, knowledge_with(relations), models.terms)
    for i, (gap, bridge) in enumerate(zip(gaps, bridges, strict=True)):
        if old := gap.moment.bridge:  # a new idea waits for its sentence
            placed = replace(old, turn=bridge.turn, score=bridge.score) if i in stale else bridge
            story = story.with_moment(replace(gap.moment, bridge=placed))
    unwritten = {gaps[i].moment.photo.id for i in stale}
    for done, batch in enumerate(batches):
        if done:
            yield Progress("bridge", done, len(batches), story)
        requests = [
            (gaps[i].brief, gaps[i].told, bridges[i].idea, _bridge_critic(story, gaps[i], bridges[i], unwritten).cost)
            for i in batch
        ]
        for i, drafts in zip(batch, models.writer.bridges(requests, _seed(*(bases[i] for i in batch))), strict=True):
            gap, bridge = gaps[i], bridges[i]
            critic = _bridge_critic(story, gap, bridge, unwritten)
            if not critic.accepts(choosing.best_bridge(drafts, critic).text):
                again = [(gap.brief, gap.told, bridge.idea, critic.cost)]
                drafts = [*drafts, *models.writer.bridges(again, _seed(bases[i], "again"))[0]]
            sentence = _text(choosing.best_bridge(drafts, critic), bases[i], bridge.sentence.draw)
            story = story.with_moment(replace(gap.moment, bridge=replace(bridge, sentence=sentence)))
            unwritten.remove(gap.moment.photo.id)
    return story


def _bridge_critic(story: Story, gap: Gap, bridge: Bridge, unwritten: Collection[str]) -> Critic:
    others = []
    for other in _farthest_first(story, gap.moment.photo.id):
        others.append(other.sentence.text)
        others += [other.bridge.sentence.text] if other.bridge and other.photo.id not in unwritten else []
    others += [bridge.sentence.text] if bridge.sentence.draw else []
    return Critic(gap.brief, gap.beats, others, bridge.chosen)


def _title(story: Story, models: Models) -> Steps:
    # Only the settings count: mending a sentence or adding a photo should not rename the story.
    basis = _fingerprint(story.settings)
    chapters = [
        c for c, chapter in enumerate(story.chapters) if len(story.chapters) > 1 and chapter.heading.is_stale(basis)
    ]
    wanted: list[int | None] = [None, *chapters] if story.title.is_stale(basis) else [*chapters]
    beats = beats_of(story, models.embedder) if wanted else {}
    for done, c in enumerate(wanted):
        yield Progress("title", done, len(wanted), story)
        brief, told = overview(story, beats) if c is None else (brief_of(story, c), told_in(story.chapters[c], beats))
        taken = [text.text for text in (story.title, *(h.heading for h in story.chapters)) if not text.is_stale(basis)]
        drafts = models.writer.titles(brief, told, _seed(basis, told))
        text = _text(choosing.best_title(drafts, [sentence for _, sentence in told], taken), basis)
        story = (
            replace(story, title=text) if c is None else story.with_chapter(c, replace(story.chapters[c], heading=text))
        )
    return story


def _batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[first : first + size] for first in range(0, len(items), size)]


def _picture(moment: Moment, copies: Path) -> Image:
    try:
        return open_copy(copies / moment.photo.copy, moment.photo.turns)
    except OSError as error:
        raise VistdeskError(f"{moment.photo.path}: its copy cannot be read. Add the photo again.") from error


def _farthest_first(story: Story, photo: str) -> list[Moment]:
    moments = story.moments
    place = moments.index(story.moment(photo))
    return [moments[i] for i in sorted(range(len(moments)), key=lambda i: -abs(i - place))]


def _text(draft: Draft, basis: str, draw: int = 0) -> Text:
    return Text(generated=draft.text, basis=basis, score=draft.score, draw=draw)


def _fingerprint(*inputs: object) -> str:
    return hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()[:15]


def _seed(*inputs: object) -> int:
    """Each draw has a seed of its own, so that making one part again does not disturb another."""
    return int(_fingerprint(*inputs), 16)
