"""Check that a story from outside is one that vistdesk could have made."""

import re
from collections.abc import Iterator
from itertools import pairwise

import msgspec

from vistdesk.album.photo import Crop, Photo
from vistdesk.album.pick.picks import MAX_COMPANIONS
from vistdesk.story.chapters import LONGEST
from vistdesk.story.limits import LEAST_CROP, MAX_ABOUT, MAX_DETAIL, MAX_PEOPLE, MAX_PHOTOS, MAX_SENTENCE
from vistdesk.story.value import Chapter, Moment, Story

_LONGEST_TEXT = 4096
_MOST_IDEAS = 200
_LARGEST = 2**63


def flaw_in(story: Story, *, unfinished: bool = False) -> str:
    """The first thing that is wrong with it, or "". In the library, a story may be `unfinished`."""
    flaw = next((flaw for flaw, sound in _checks(story) if not sound), "")
    return flaw or ("" if unfinished or story.is_told else "it is not written to its end")


def _checks(story: Story) -> Iterator[tuple[str, bool]]:
    """Each may take those before it for granted."""
    count = sum(len(chapter.moments) for chapter in story.chapters)
    yield f"it has {count:,} photos, and a story holds 1 to {MAX_PHOTOS}", 1 <= count <= MAX_PHOTOS
    yield "a chapter is empty or too long", all(1 <= len(chapter.moments) <= LONGEST for chapter in story.chapters)
    yield "a text or a number is too long", _is_bounded(msgspec.to_builtins(story))
    details = (story.settings.place, story.settings.occasion, story.title.text)
    yield "a detail is too long", max(map(len, details)) <= MAX_DETAIL
    yield "its list of people is too long", len(story.settings.people) <= MAX_PEOPLE
    yield "its text about the day is too long", len(story.settings.about) <= MAX_ABOUT
    yield "a photo comes twice", len({moment.photo.id[:12] for moment in story.moments}) == count
    yield "a photo's facts are impossible", all(map(_is_possible, story.photos))
    yield "a photo has too much beside it", all(map(_is_modest, story.moments))
    yield "its graph is broken", all(map(_has_a_whole_graph, story.chapters))


def _is_bounded(value: object) -> bool:
    if isinstance(value, dict):
        return all(map(_is_bounded, value.values()))
    if isinstance(value, list | tuple):
        return all(map(_is_bounded, value))
    if isinstance(value, str):
        return len(value) <= _LONGEST_TEXT
    return not isinstance(value, int | float) or abs(value) <= _LARGEST


def _is_possible(photo: Photo) -> bool:
    north, east = photo.position or (0, 0)
    return bool(
        re.fullmatch("[0-9a-f]{32}", photo.id)
        and 0 < min(photo.width, photo.height) <= max(photo.width, photo.height) < 2**31
        and 0 <= photo.turns < 4
        and (not photo.taken or 1 < photo.taken.year < 9999)
        and abs(north) <= 90
        and abs(east) <= 180
        and (not photo.crop or _is_within(photo.crop))
    )


def _is_within(crop: Crop) -> bool:
    left, top, right, bottom = crop.box
    return (
        all(0 <= edge <= 1 for edge in crop.box)
        and min(right - left, bottom - top) > LEAST_CROP / 2  # room for rounding
        and all(0 < side < 2**31 for side in crop.whole)
    )


def _is_modest(moment: Moment) -> bool:
    steering, bridge = moment.steering, moment.bridge
    ideas = [*{*moment.themes, *moment.tags, *moment.details}, *moment.commonsense.before, *moment.commonsense.after]
    ideas += [idea.text for idea in (*steering.pinned, *steering.banned, *steering.typed)]
    ideas += [rival.idea for rival in bridge.rivals] if bridge else []
    return (
        len(moment.companions) <= MAX_COMPANIONS
        and max(len(ideas), len(moment.people or ()), len(moment.photo.people)) <= _MOST_IDEAS
        and len({idea.side for idea in steering.pinned}) == len(steering.pinned)
        and max(map(len, (*ideas, moment.note, moment.caption.text))) <= 2 * MAX_DETAIL
        and max(len(moment.sentence.text), len(bridge.sentence.text) if bridge else 0) <= MAX_SENTENCE
    )


def _has_a_whole_graph(chapter: Chapter) -> bool:
    graph = chapter.graph
    if not graph.nodes:
        return not (graph.edges or graph.path)
    place = {node.id: i for i, node in enumerate(graph.nodes)}
    ids, edges = list(place), {(edge.source, edge.target) for edge in graph.edges}
    return (
        len(place) == len(graph.nodes) <= _MOST_IDEAS * LONGEST
        and all(re.fullmatch("[0-9a-z:]+", name) for name in ids)
        and {node.photo for node in graph.nodes} <= {photo.id for photo in chapter.photos}
        and (graph.nodes[0].kind, graph.nodes[-1].kind) == ("theme", "end")
        and all(node.kind != "bridge" for node in graph.nodes)
        and {source for source, _ in edges} == set(ids[:-1])
        and {target for _, target in edges} == set(ids[1:])
        and all(place[source] < place[target] for source, target in edges)
        and graph.path[:1] + graph.path[-1:] == (ids[0], ids[-1])
        and edges.issuperset(pairwise(graph.path))
    )
