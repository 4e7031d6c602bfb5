"""Infer each photo's commonsense, weigh the story graph, and find its path."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from vistdesk.method.plan.facts import with_facts
from vistdesk.method.plan.weighing import weighed, with_photo_fit
from vistdesk.method.protocols import Models
from vistdesk.method.see.stage import vectors_of
from vistdesk.method.see.themes import Themes
from vistdesk.method.steps import Steps, fingerprint
from vistdesk.method.write.beats import brief_of
from vistdesk.story.evidence import evidence_of
from vistdesk.story.planning import routed, scenes_of
from vistdesk.story.value import Chapter, Commonsense, Moment, Story
from vistdesk.system.progress import Progress
from vistdesk.text import tact
from vistdesk.text.meaning import distinct


def commonsense_basis(moment: Moment) -> str:
    return fingerprint(moment.caption.text)


def graph_basis(story: Story, chapter: Chapter) -> str:
    scenes = [(s.photo, s.themes, s.before, s.caption, s.after, s.pinned, s.banned) for s in scenes_of(chapter)]
    return fingerprint(scenes, story.weights)


def infer(story: Story, models: Models) -> Steps:
    for c, chapter in enumerate(story.chapters):
        stale = {n: m for n, m in enumerate(chapter.moments, 1) if m.commonsense.basis != commonsense_basis(m)}
        if not stale:
            continue
        yield Progress("infer", c, len(story.chapters), story)
        brief = brief_of(story, c)
        for moment, sides in zip(stale.values(), models.writer.ideas(brief, list(stale)), strict=True):
            given = evidence_of(moment).seen
            before, after = (distinct(models.embedder, _fit(side, given, brief.tone == "quiet")) for side in sides)
            story = story.with_moment(
                replace(moment, commonsense=Commonsense(before, after, commonsense_basis(moment)))
            )
    return story


def plan(story: Story, models: Models, copies: Path) -> Steps:
    for c, chapter in enumerate(story.chapters):
        if chapter.graph.basis != (basis := graph_basis(story, chapter)):
            yield Progress("plan", c, len(story.chapters), story)
            embedder = (story.weights.startswith("learned-") and models.layers_embedder) or models.embedder
            graph = weighed(scenes_of(chapter), story.weights, embedder, models.layers)
            for moment in chapter.moments:
                if moment.caption.edited is None:
                    themes = Themes(vectors_of([moment.photo], models, copies)[0], models.lexicon)
                    graph = with_photo_fit(graph, moment.photo.id, themes)
            story = story.with_chapter(c, routed(chapter, graph, basis))
    return with_facts(story, models.embedder)


def _fit(phrases: Sequence[str], given: str, solemn: bool) -> list[str]:
    return [phrase for phrase in phrases if not tact.is_tactless(phrase, given, solemn=solemn)]
