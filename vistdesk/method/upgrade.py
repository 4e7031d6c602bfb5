"""Bring a story from the library or a .vistdesk file up to today's version, by one named step for each."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import msgspec

from vistdesk.method.bridge.stage import bridge_basis
from vistdesk.method.plan.stage import commonsense_basis, graph_basis
from vistdesk.method.see.stage import caption_basis, occasion_basis
from vistdesk.method.write.beats import beats_of
from vistdesk.method.write.stage import sentence_basis
from vistdesk.method.write.titles import title_basis
from vistdesk.story.validate import flaw_in
from vistdesk.story.value import Story, Text
from vistdesk.text.tact import is_solemn

Stored = dict[str, Any]


def _from_1(story: Stored) -> None:
    """Each text names its own models, a chapter knows whether it is solemn, and every bridge has a turn."""
    models = story.pop("models", [])
    for text in _texts(story):
        text["by"] = models if text.get("generated") else []
    story.setdefault("weights", "cosine")
    for chapter in story["chapters"]:
        chapter["solemn"] = is_solemn(chapter.get("occasion", {}).get("generated", ""))
    for moment in _moments(story):
        moment["details"] = moment.get("themes", [])  # they were the captioner's own words, checked
        moment.setdefault("caption", {})["draw"] = story.get("settings", {}).get("seed", 0)
    bridges = [moment["bridge"] for moment in _moments(story) if moment.get("bridge")]
    for turn, bridge in enumerate(sorted(bridges, key=lambda b: (b.get("turn", 0), -b["score"])), 1):
        bridge["turn"] = turn


_STEPS: tuple[Callable[[Stored], None], ...] = (_from_1,)
VERSION = len(_STEPS) + 1


def opened(stored: bytes | str | msgspec.Raw, version: int) -> Story:
    """Raises ValueError, with the reason, if it is damaged or from a later version."""
    if not 1 <= version <= VERSION:
        raise ValueError("it was made by a newer vistdesk" if version > VERSION else "its version is impossible")
    story = msgspec.json.decode(stored, type=Story)  # the steps may then rely on its shape
    if version == VERSION:
        return story
    fields = msgspec.json.decode(stored)
    for step in _STEPS[version - 1 :]:
        step(fields)
    story = msgspec.convert(fields, Story)
    return story if flaw_in(story) else restamped(story)


def restamped(story: Story) -> Story:
    """With today's fingerprints on all that has been made, so that only an edit makes any of it stale."""

    def stamped(text: Text, basis: str) -> Text:
        return replace(text, basis=basis) if text.generated else text

    beats, moments = beats_of(story), story.moments
    for moment, following in zip(moments, [*moments[1:], None], strict=True):
        bridge, commonsense = moment.bridge, moment.commonsense
        if bridge and following and bridge.to == following.photo.id:
            bridge = replace(bridge, sentence=stamped(bridge.sentence, bridge_basis(story, moment, following)))
        made = replace(
            moment,
            caption=stamped(moment.caption, caption_basis(moment)),
            commonsense=replace(commonsense, basis=commonsense.basis and commonsense_basis(moment)),
            sentence=stamped(moment.sentence, sentence_basis(story, moment, beats[moment.photo.id])),
            bridge=bridge,
        )
        story = story.with_moment(made)
    for c, chapter in enumerate(story.chapters):
        graph = replace(chapter.graph, basis=chapter.graph.basis and graph_basis(story, chapter))
        occasion = stamped(chapter.occasion, occasion_basis(chapter))
        heading = stamped(chapter.heading, title_basis(story))
        story = story.with_chapter(c, replace(chapter, occasion=occasion, graph=graph, heading=heading))
    return replace(story, title=stamped(story.title, title_basis(story)))


def _moments(story: Stored) -> Iterator[Stored]:
    return (moment for chapter in story["chapters"] for moment in chapter["moments"])


def _texts(story: Stored) -> Iterator[Stored]:
    yield story.get("title", {})
    yield from (chapter.get("heading", {}) for chapter in story["chapters"])
    for moment in _moments(story):
        yield from (
            moment.get("caption", {}),
            moment.get("sentence", {}),
            (moment.get("bridge") or {}).get("sentence", {}),
        )
