"""Fit photos together in rows and columns, on common edges."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log

from vistdesk.export.layout.kit import Kit
from vistdesk.export.layout.page import Block, Frame, Rect
from vistdesk.export.pictures import Picture

_SHAPES = (0.3, 4.0)


@dataclass(frozen=True)
class Mosaic:
    parts: tuple["Mosaic | Picture", ...]
    across: bool = True
    """Whether its parts stand side by side, or one under another."""

    @cached_property
    def shape(self) -> float:
        """At which none of its photos needs a crop."""
        return sum(self._shares) if self.across else 1 / sum(self._shares)

    @cached_property
    def _shares(self) -> list[float]:
        shapes = (part.shape if isinstance(part, Mosaic) else _tamed(part) for part in self.parts)
        return [shape if self.across else 1 / shape for shape in shapes]

    def cells(self, rect: Rect, gap: float) -> Iterator[tuple[Picture, Rect]]:
        room = (rect.width if self.across else rect.height) - gap * (len(self.parts) - 1)
        start = rect.x if self.across else rect.y
        for part, share in zip(self.parts, self._shares, strict=True):
            size = room * share / sum(self._shares)
            cell = rect._replace(x=start, width=size) if self.across else rect._replace(y=start, height=size)
            yield from part.cells(cell, gap) if isinstance(part, Mosaic) else [(part, cell)]
            start += size + gap

    def frames(self, kit: Kit, rect: Rect, gap: float, least: float) -> list[Frame] | None:
        """None if a photo would have a side under `least`, or lose a face."""
        frames = []
        for picture, cell in self.cells(rect, gap):
            if min(cell.width, cell.height) < least or not (frame := kit.frame(picture, cell)):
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
    """Across the whole width, cropped if it would be too tall, and narrower only if no crop will do."""
    row, gaps = Mosaic(tuple(pictures)), gap * (len(pictures) - 1)
    natural = (width - gaps) / row.shape
    for height in (min(max(tallest, 0.7 * natural), natural), natural):
        if frames := row.frames(kit, Rect(0, 0, width, height), gap, 0):
            return Block(tuple(frames), height)
    return Block(tuple(kit.within(*cell) for cell in row.cells(Rect(0, 0, width, natural), gap)), natural)


def _tamed(picture: Picture) -> float:
    return min(max(picture.shape, _SHAPES[0]), _SHAPES[1])
