"""The graph as a picture: a row for each chapter, and a column for each photo, read downwards."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from unicodedata import east_asian_width

from vistdesk.export.document import document_of, printable
from vistdesk.export.job import Job
from vistdesk.export.output import Output
from vistdesk.export.templates import filled
from vistdesk.story.graph import Graph, Node

_WIDTH, _GUTTER, _MARGIN, _PICTURE, _LINE = 220, 44, 40, 110, 15
_LETTER = 7.0
"""A generous width for one, in pixels. A viewer's fonts cannot be measured."""


@dataclass(frozen=True)
class _Box:
    node: Node
    on_path: bool
    lines: list[str]
    weights: tuple[float, float] | None
    x: int
    y: int

    @property
    def height(self) -> int:
        return len(self.lines) * _LINE + 8

    def port(self, side: int) -> tuple[float, float]:
        return self.x + _WIDTH * (side > 0), self.y + self.height / 2


def write(job: Job, output: Output) -> None:
    story = job.story
    passages = output.each(document_of(story, job.copies).passages)
    width = max(2 * _MARGIN + max(len(c.moments) for c in story.chapters) * (_WIDTH + _GUTTER) - _GUTTER, 640)
    title = _wrapped(story.title.text, (width - 2 * _MARGIN) // 2)
    top, rows = _MARGIN + 32 * len(title) + 34, []
    for chapter in story.chapters:
        heading = _wrapped(chapter.heading.text, int((width - 2 * _MARGIN) / 1.5)) if len(story.chapters) > 1 else []
        top += 26 * len(heading)
        lefts = {moment.photo.id: _MARGIN + i * (_WIDTH + _GUTTER) for i, moment in enumerate(chapter.moments)}
        boxes = _boxes(chapter.graph, lefts, top + _PICTURE)
        pictures = [(lefts[photo.id], next(passages).picture.jpeg(2 * _WIDTH)) for photo in chapter.photos]
        edges = sorted(_curves(chapter.graph, boxes))
        rows.append({"heading": heading, "top": top, "pictures": pictures, "boxes": boxes.values(), "edges": edges})
        top = max((box.y + box.height for box in boxes.values()), default=top + _PICTURE) + _MARGIN
    sizes = {"width": width, "height": top, "margin": _MARGIN, "column": _WIDTH, "picture": _PICTURE, "line": _LINE}
    pieces = filled("graph.svg", title=title, weights=story.weights, rows=rows, **sizes)
    output.open(job.target).writelines(map(str.encode, pieces))


def _boxes(graph: Graph, lefts: dict[str, int], top: int) -> dict[str, _Box]:
    into = {edge.target: edge.weight for edge in graph.edges}
    out_of = {edge.source: edge.weight for edge in graph.edges}
    boxes, above = {}, None
    for node in graph.nodes:
        weights = (into[node.id], out_of[node.id]) if node.kind in ("before", "after") else None
        lines = _wrapped(node.text or "End", _WIDTH - (62 if weights else 10))
        if above and above.node.photo == node.photo:
            y = above.y + above.height + (3 if above.node.kind == node.kind else 12)
        else:
            y = top + 10
        above = boxes[node.id] = _Box(node, node.id in graph.path, lines, weights, lefts[node.photo], y)
    return boxes


def _curves(graph: Graph, boxes: dict[str, _Box]) -> Iterator[tuple[bool, str]]:
    """Whether each edge is on the path, and its curve: into a phrase on the left, and out of it on the right."""
    taken = set(pairwise(graph.path))
    for edge in graph.edges:
        source, target = boxes[edge.source], boxes[edge.target]
        leaving = -1 if target.weights else 1
        arriving = -1 if target.node.kind == "theme" else leaving
        (x1, y1), (x2, y2) = source.port(leaving), target.port(arriving)
        bulge = _GUTTER * (0.7 if leaving != arriving else 0.35)
        curve = f"M{x1} {y1}C{x1 + leaving * bulge:.0f} {y1} {x2 + arriving * bulge:.0f} {y2} {x2} {y2}"
        yield (edge.source, edge.target) in taken, curve


def _wrapped(text: str, pixels: int) -> list[str]:
    wide = sum(east_asian_width(letter) in "WF" for letter in text) / (len(text) or 1)
    return textwrap.wrap(printable(text), int(pixels / _LETTER / (1 + wide)))
