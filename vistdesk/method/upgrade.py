"""Bring a story from the library or a .vistdesk file up to today's version, by one named step for each."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise, product
from typing import Any, get_args

import msgspec

from vistdesk.method.bridge.stage import bridge_basis
from vistdesk.method.plan.stage import commonsense_basis, graph_basis
from vistdesk.method.see.stage import caption_basis, occasion_basis
from vistdesk.method.steps import fingerprint
from vistdesk.method.write.beats import beats_of
from vistdesk.method.write.stage import sentence_basis
from vistdesk.method.write.titles import title_basis
from vistdesk.story.chapters import place_of, times_of_day
from vistdesk.story.graph import Weights
from vistdesk.story.planning import scenes_of
from vistdesk.story.validate import flaw_in
from vistdesk.story.value import Side, Story, Text
from vistdesk.text.tact import is_festive, is_solemn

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
    _mark_what_was_stale_in_1(story)


def _mark_what_was_stale_in_1(story: Stored) -> None:
    """A rewrite that was still to come, or that would come once the user's words go, loses its fingerprint."""
    if flaw_in(value := msgspec.convert(story, Story), unfinished=True):
        return
    fresh = set(_fresh_in_1(value))
    parts = [*_texts(story), *(moment.get("commonsense", {}) for moment in _moments(story))]
    for part in parts + [chapter.get("graph", {}) for chapter in story["chapters"]]:
        if (not value.settled or part.get("edited") is not None) and part.get("basis") not in fresh:
            part["basis"] = ""


def _fresh_in_1(story: Story) -> Iterator[str]:
    """The fingerprints that version 1 would have found up to date."""
    settings = {name: getattr(story.settings, name) for name in "voice tone people place occasion seed".split()}
    yield fingerprint(settings)
    beats: list[Stored] = []
    times, last = iter(times_of_day([moment.photo for moment in story.moments])), len(story.moments) - 1
    for chapter in story.chapters:
        yield fingerprint(scenes := scenes_of(chapter), story.weights)
        others = {fingerprint(scenes, weights) for weights in get_args(Weights) if weights != story.weights}
        for moment in chapter.moments:
            photo, caption, i = moment.photo, moment.caption.text, len(beats)
            middle = "resume" if moment is chapter.moments[0] else "middle"
            beat: Stored = {
                "position": "only" if not last else "first" if not i else "last" if i == last else middle,
                "caption": caption,
                **{side: chapter.graph.chosen(photo.id, side) for side in get_args(Side)},
                "time": next(times),
                "note": moment.note,
                "stressed": [idea.text for idea in moment.steering.pinned],
            }
            beats.append(beat)
            yield from (fingerprint(photo.id, photo.turns), fingerprint(caption))
            if chapter.graph.basis not in others:  # new weights, which had yet to move the path
                # Which sentence named the people took a model to decide, so any may have.
                for names in product(("", settings["place"] or place_of(chapter.photos)), ("", settings["people"])):
                    mention = [name for name in names if name and name != settings["occasion"]]
                    yield fingerprint(beat | {"mention": mention}, settings, moment.sentence.draw)
    for moment, (leaving, arriving) in zip(story.moments, pairwise(beats), strict=False):
        ideas = [*dict.fromkeys(filter(None, [leaving["after"], arriving["before"]]))]
        pinned = [idea for idea in ideas if idea in leaving["stressed"] + arriving["stressed"]]
        for told in (pinned,) if pinned else (ideas, [idea for idea in ideas if not is_festive(idea)]):
            if bridge := moment.bridge:
                shores = [bridge.to, leaving["caption"], arriving["caption"], *(told or [""])]
                yield fingerprint(shores, settings, bridge.sentence.draw)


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
    return story if flaw_in(story, unfinished=True) else restamped(story)


def restamped(story: Story) -> Story:
    """With today's fingerprints on all that has one, so that only an edit makes any of it stale."""

    def stamped(text: Text, basis: str) -> Text:
        return replace(text, basis=text.basis and basis)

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
