"""Fit photos together in rows and columns, on common edges."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log

from vistdesk.export.layout.kit import Kit
from vistdesk.export.layout.page import Block, Frame, Rect
from vistdesk.export.pictures import Picture

_PANORAMA = 170.0
"""A photo that is so long may be as narrow as it must, to be whole."""


@dataclass(frozen=True)
class Mosaic:
    parts: tuple["Mosaic | Picture", ...]
    across: bool = True
    """Whether its parts stand side by side, or one under another."""

    @cached_property
    def shape(self) -> float:
        """At which none of its photos needs a crop, if there are no gaps."""
        shapes = [part.shape for part in self.parts]
        return sum(shapes) if self.across else 1 / sum(1 / shape for shape in shapes)

    @cached_property
    def slack(self) -> float:
        """How many gaps wider than its shape it is, with every photo whole."""
        if self.across:
            return sum(map(_slack, self.parts)) + len(self.parts) - 1
        return self.shape * (sum(_slack(part) / part.shape for part in self.parts) - len(self.parts) + 1)

    def width(self, height: float, gap: float) -> float:
        return height * self.shape + gap * self.slack

    def height(self, width: float, gap: float) -> float:
        return (width - gap * self.slack) / self.shape

    def cells(self, rect: Rect, gap: float) -> Iterator[tuple[Picture, Rect]]:
        if self.across:
            height = self.height(rect.width, gap)
            sizes = [height * part.shape + gap * _slack(part) for part in self.parts]
        else:
            width = self.width(rect.height, gap)
            sizes = [(width - gap * _slack(part)) / part.shape for part in self.parts]
        start = rect.x if self.across else rect.y
        for part, size in zip(self.parts, sizes, strict=True):
            cell = rect._replace(x=start, width=size) if self.across else rect._replace(y=start, height=size)
            yield from part.cells(cell, gap) if isinstance(part, Mosaic) else [(part, cell)]
            start += size + gap

    def frames(self, kit: Kit, rect: Rect, gap: float, least: float) -> list[Frame] | None:
        """None if a photo would have a side under `least`, or cannot be cropped to its cell."""
        frames = []
        for picture, cell in self.cells(rect, gap):
            short, long = sorted((cell.width, cell.height))
            if short <= 0 or (short < least and long < _PANORAMA) or not (frame := kit.frame(picture, cell)):
                return None
            frames.append(frame)
        return frames


def mosaics_of(pictures: Sequence[Picture]) -> list[Mosaic]:
    """The ways to set a photo with its companions under it or beside it."""
    first, others = pictures[0], tuple(pictures[1:])
    if not others:
        return [Mosaic((first,))]
    ways = [Mosaic((first, Mosaic(others)), across=False), Mosaic((first, Mosaic(others, across=False)))]
    return [*ways, Mosaic((Mosaic((first, others[0])), Mosaic(others[1:])), across=False)] if others[2:] else ways


def in_rows(shapes: Sequence[float], ideal: float, most: int) -> list[range]:
    """Divide things of these shapes into rows of at most `most`, each as near the `ideal` shape as can be."""
    return divided(len(shapes), most, lambda row: log(sum(shapes[i] for i in row) / ideal) ** 2)


def divided(count: int, most: int, cost: Callable[[range], float]) -> list[range]:
    """Into the runs of at most `most` that cost least in all."""
    best: list[tuple[float, list[range]]] = [(0, [])]
    for end in range(1, count + 1):
        runs = (range(start, end) for start in range(max(end - most, 0), end))
        options = [(best[run.start][0] + cost(run), [*best[run.start][1], run]) for run in runs]
        best.append(min(options, key=lambda option: option[0]))
    return best[-1][1]


def row_of(kit: Kit, pictures: Sequence[Picture], width: float, gap: float, tallest: float) -> Block:
    """Whole and across the width or, if that would be too tall, in the middle of it."""
    row = Mosaic(tuple(pictures))
    height = min(row.height(width, gap), tallest)
    wide = row.width(height, gap)
    cells = row.cells(Rect((width - wide) / 2, 0, wide, height), gap)
    return Block(tuple(kit.within(*cell) for cell in cells), height)


def _slack(part: Mosaic | Picture) -> float:
    return part.slack if isinstance(part, Mosaic) else 0
