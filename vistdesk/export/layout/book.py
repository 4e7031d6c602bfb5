"""Lay the book out: of all the ways to divide its passages into pages, take the one with the least against it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import log
from statistics import median

from vistdesk.export.document import Document, Part, Passage
from vistdesk.export.job import PAPER_SIZES, Paper
from vistdesk.export.layout import covers
from vistdesk.export.layout.kit import Kit
from vistdesk.export.layout.page import Page
from vistdesk.export.layout.route import route_page
from vistdesk.export.layout.sheets import Sheets
from vistdesk.export.pictures import Picture

_MOST_PASSAGES, _MOST_PHOTOS = 4, 6
_MOST_LOSS = 0.34
_FINE_PPI = 100
_USUAL_SIDE, _USUAL_SIDE_IN_LANDSCAPE = 90, 115
"""However coarse an album is, its usual photo may be this long at no cost."""
_STAMP = 60
"""A photo with a shorter side looks lost on a page."""
_LAST_RESORT = 100.0
_TYPE_SCALES = {"square": 0.92, "landscape": 1.15}


@dataclass(frozen=True)
class _Option:
    kind: str
    pages: tuple[Page, ...]
    cost: float


@dataclass(frozen=True)
class _Standards:
    """What a photo is held to, which depends on the others in its book."""

    ranks: Mapping[str, float]
    ppi: float
    cover: Picture


def book_pages(document: Document, kit: Kit, paper: Paper, *, even: bool = False) -> list[Page]:
    """The first is the cover, so the second and third face each other. With `even`, a blank one may be added."""
    sheets = Sheets(kit.scaled(_TYPE_SCALES.get(paper, 1)), *PAPER_SIZES[paper])
    picture = covers.cover_picture(document, kit)
    pages = [covers.cover(document, picture, sheets)]
    pages += [covers.dedication(document.dedication, sheets)] if document.dedication else []
    pages += [route] if (route := route_page(document, sheets)) else []
    ranked = sorted(document.passages, key=lambda passage: kit.subjects[passage.picture.name].worth)
    ranks = {passage.picture.name: (i + 0.5) / len(ranked) for i, passage in enumerate(ranked)}
    ranks[picture.name] = min(ranks.get(picture.name, 0), 0.4)  # it has had a page already
    usual = median(max(passage.picture.photo.width, passage.picture.photo.height) for passage in ranked)
    side = _USUAL_SIDE_IN_LANDSCAPE if paper == "landscape" else _USUAL_SIDE
    standards = _Standards(ranks, min(_FINE_PPI, usual * 25.4 / side), picture)
    for part in document.parts:
        passages, opens = list(part.passages), part if part.heading else None
        if part is document.parts[0] and passages[0].picture == picture and len(pages) == 1:
            # The cover is not shown again overleaf. Its words are there, with its companions.
            if others := passages[0].companions:
                passages[0] = replace(passages[0], picture=others[0], companions=others[1:], full_page=False)
            else:
                pages.append(sheets.words_alone(passages.pop(0), opens))
                opens = None
                if len(document.passages) == 1:  # or no photo would be inside, so it faces its words
                    pages += sheets.alone(document.passages[0])
        pages += _chapter(passages, opens, sheets, standards, len(pages), picture if len(pages) == 1 else None)
    pages = [pages[0], *(sheets.numbered(page, number) for number, page in enumerate(pages[1:], 2))]
    return [*pages, *[sheets.page([])] * (even and len(pages) % 2 == 0), covers.closing(document, sheets)]


def _chapter(
    passages: Sequence[Passage],
    opens: Part | None,
    sheets: Sheets,
    standards: _Standards,
    before: int,
    overleaf: Picture | None,
) -> tuple[Page, ...]:
    """The best way to each passage is kept for each side of the spread and each kind of last page.

    `overleaf` is the cover, if the chapter comes right after it.
    """
    best: list[dict[tuple[bool, str], _Option]] = [{} for _ in range(len(passages) + 1)]
    best[0][before % 2 == 0, ""] = _Option("", (), 0)
    for start in range(len(passages)):
        for end in range(start + 1, min(start + _MOST_PASSAGES, len(passages)) + 1):
            run, heading = passages[start:end], None if start else opens
            if start == 0 and any(overleaf in passage.pictures for passage in run[1:]):
                break
            grids = _cheapest(_grids(run, heading, sheets), run, sheets, standards)
            for right in {right for right, _ in best[start]}:
                options = grids + (_single(run[0], heading, sheets, standards, right) if len(run) == 1 else [])
                for (side, last), so_far in best[start].items():
                    for option in options if side == right else []:
                        cost = so_far.cost + option.cost + _after(last, option.kind, right)
                        key = right ^ (len(option.pages) % 2 == 1), option.kind
                        if key not in best[end] or cost < best[end][key].cost:
                            best[end][key] = _Option(option.kind, so_far.pages + option.pages, cost)
    return min(best[-1].values(), key=lambda option: option.cost).pages


def _after(last: str, kind: str, on_the_right: bool) -> float:
    """Two of a kind make a pair when they face each other, and are dull one after the other."""
    return 0 if kind != last else -0.06 if on_the_right else 0.35


def _grids(run: Sequence[Passage], opens: Part | None, sheets: Sheets) -> Iterator[tuple[str, Page]]:
    if not any(passage.full_page for passage in run) and sum(len(each.pictures) for each in run) <= _MOST_PHOTOS:
        yield from sheets.grids(run, opens)


def _single(
    passage: Passage, opens: Part | None, sheets: Sheets, standards: _Standards, on_the_right: bool
) -> list[_Option]:
    """Never empty."""
    full, words = sheets.full(passage, on_the_right, told=not opens), sheets.words_alone(passage, opens)
    if passage.full_page:
        pages = [*[words] * (not full.words), full] if full else sheets.whole(passage, opens)
        return [_Option("full", (*pages, *sheets.alone(passage, 1)), 0)]
    ways = [*sheets.features(passage, opens, on_the_right)]
    ways += [("full", full)] if full and full.words and not passage.companions else []
    return [
        *_cheapest(iter(ways), [passage], sheets, standards),
        _Option("", (words, *sheets.alone(passage)), _LAST_RESORT),
    ]


def _cheapest(
    ways: Iterator[tuple[str, Page]], run: Sequence[Passage], sheets: Sheets, standards: _Standards
) -> list[_Option]:
    """Of each kind."""
    options = [
        _Option(kind, (page,), _cost(page, run, sheets, standards))
        for kind, page in ways
        if all(frame.loss <= _MOST_LOSS for frame in page.frames)
    ]
    return list({option.kind: option for option in sorted(options, key=lambda option: -option.cost)}.values())


def _cost(page: Page, run: Sequence[Passage], sheets: Sheets, standards: _Standards) -> float:
    """For what is cropped away, coarse pixels, tiny photos, empty paper, and a size that does not suit the worth.

    A good photo that runs off the page counts in its favour.
    """
    frames, room = page.frames, sheets.room
    areas = {frame.picture.name: frame.rect.area for frame in frames}
    cost = sum(0.3 * frame.loss + 3 * frame.loss**2 for frame in frames)
    cost += sum(max(log(standards.ppi / frame.ppi), 0) ** 3 for frame in frames)
    cost += sum(max(1 - min(frame.rect.width, frame.rect.height) / _STAMP, 0) for frame in frames)
    cost += 1.5 * (len(run) > 2 and page.width > page.height)  # on so low a page, three are all small
    bleeds = not room.holds(frames[0].rect)
    cost += 0.5 * (bleeds and frames[0].picture == standards.cover)  # it would look like the cover again
    covered = (sum(areas.values()) + 0.5 * sum(words.rect.area for words in page.words)) / (
        page.width * page.height if bleeds else room.area
    )
    cost += 6 * max(0.78 - covered, 0) ** 2 + 5 * max(0.6 - covered, 0)
    cost -= 0.3 * standards.ranks.get(run[0].picture.name, 0) * covered * bleeds
    for passage in run:
        deserved = (0.24 + 0.7 * standards.ranks.get(passage.picture.name, 0.5) ** 2) * len(passage.pictures) ** 0.5
        cost += 0.22 * log(sum(areas[picture.name] for picture in passage.pictures) / room.area / deserved) ** 2
        cost += sum(0.3 for each in passage.companions if areas[each.name] > 1.05 * areas[passage.picture.name])
    return cost + sum(0.04 * max(len(words.lines) - 4, 0) for words in page.words)
