"""Give a chapter its graph and path, as the user has steered them."""

from dataclasses import replace

from vistdesk.story.graph import UNWEIGHED, Graph, Scene, connect, heaviest_path
from vistdesk.story.value import Chapter, Moment, Side


def scenes_of(chapter: Chapter) -> list[Scene]:
    return [
        Scene(
            m.photo.id,
            m.shown_themes,
            _phrases(m, "before", m.commonsense.before),
            m.caption.text,
            _phrases(m, "after", m.commonsense.after),
            pinned=tuple((idea.side, idea.text) for idea in m.steering.pinned),
            banned=tuple((idea.side, idea.text) for idea in m.steering.banned),
        )
        for m in chapter.moments
        if m.caption.text
    ]


def routed(chapter: Chapter, graph: Graph, basis: str = "") -> Chapter:
    return replace(chapter, graph=replace(graph, path=heaviest_path(graph), basis=basis))


def rerouted(chapter: Chapter) -> Chapter:
    """Plan again at once, without a model: edges keep their weights, and new ones wait for the pipeline's."""
    if not (chapter.graph.nodes and scenes_of(chapter)):
        return replace(chapter, graph=Graph())
    text = {node.id: node.text for node in chapter.graph.nodes}
    known = {(text[edge.source], text[edge.target]): edge.weight for edge in chapter.graph.edges}
    return routed(chapter, connect(scenes_of(chapter), lambda pairs: [known.get(pair, UNWEIGHED) for pair in pairs]))


def _phrases(moment: Moment, side: Side, inferred: tuple[str, ...]) -> list[str]:
    """A pinned phrase stays even when a new caption no longer suggests it."""
    users = [idea.text for idea in (*moment.steering.typed, *moment.steering.pinned) if idea.side == side]
    return list(dict.fromkeys([*inferred, *users]))
