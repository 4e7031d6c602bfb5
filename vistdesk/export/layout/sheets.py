"""The ways in which a few passages can share a page of the book."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from statistics import geometric_mean

from vistdesk.export.document import Part, Passage
from vistdesk.export.layout.kit import Kit
from vistdesk.export.layout.mosaics import Mosaic, mosaics_of
from vistdesk.export.layout.page import Block, Item, Page, Rect
from vistdesk.export.layout.themes import ON_A_PHOTO

LEAST = 40.0
"""The shortest side of any photo but a panorama."""
_GAP, _COLUMN_GAP, _ROW_GAP, _UNDER, _BESIDE = 2.5, 6.0, 9.0, 4.5, 9.0
_MOST_STRETCH, _MOST_FILLING = 1.16, 1.24
"""How much taller than its shape a photo may be cropped: in any case, and if the page is then full."""
_NARROWEST_WORDS = 48.0
_APART = 6.0
"""How much narrower than their photo words are, if they have neighbours."""
_SHARES = (0.67, 0.6, 0.53, 0.46, 0.38)
"""Of the width, for a photo with its words beside it."""
_GRIDS: dict[int, list[tuple[int, ...]]] = {
    1: [(1,), (0,)],
    2: [(1, 1), (2,), (0, 0), (1, 0), (0, 1)],
    3: [(1, 2), (2, 1), (3,), (0, 0, 0)],
    4: [(2, 2)],
}
"""For so many passages: how many stand in each row, over their words. A 0 is one with its words beside it."""

_Told = tuple[Passage, Mosaic]


@dataclass(frozen=True)
class _Row:
    cells: list[tuple[Mosaic, float, float]]
    """Each with its left edge and its width."""
    words: list[tuple[Block, float]]
    under: float = 0
    """The room for its words, or 0 if they are beside it."""

    @property
    def beside(self) -> bool:
        return not self.under

    @property
    def natural(self) -> float:
        return geometric_mean(max(mosaic.height(width, _GAP), 1) for mosaic, _, width in self.cells)


@dataclass(frozen=True)
class Sheets:
    kit: Kit
    width: float
    height: float

    @property
    def room(self) -> Rect:
        """Within the margins."""
        return Rect(17, 17, self.width - 34, self.height - 38)

    def page(self, items: Sequence[Item]) -> Page:
        return Page(self.width, self.height, self.kit.colours.paper, tuple(items))

    def centred(self, block: Block, x: float) -> Page:
        return self.page(block.at(x, self.room.y + 0.45 * (self.room.height - block.height)))

    def heading(self, part: Part | None, width: float, kit: Kit | None = None) -> Block:
        return (kit or self.kit).titled(part.heading, part.dateline, width, 36, 0.6) if part else Block()

    def grids(self, passages: Sequence[Passage], opens: Part | None) -> Iterator[tuple[str, Page]]:
        """Within the margins, each with the name of its kind."""
        for mosaics in product(*(mosaics_of(passage.pictures) for passage in passages)):
            told = list(zip(passages, mosaics, strict=True))
            for grid in _GRIDS[len(told)]:
                shares = (1.0, 0.8, 0.62, 0.48) if grid == (1,) else _SHARES if 0 in grid else (1.0,)
                for share, equal in product(shares, (True, False) if max(grid) > 1 else (True,)):
                    if page := self._grid(told, grid, share, equal, opens):
                        yield str(grid), page

    def features(self, passage: Passage, opens: Part | None, on_the_right: bool) -> Iterator[tuple[str, Page]]:
        """Running off the page's edges, with the words under the photo or at its inner side."""
        room, left = self.room, self.kit.aligned("left")
        for mosaic in mosaics_of(passage.pictures):
            words = self.heading(opens, room.width).then(7, self.kit.told(passage, room.width))
            natural = mosaic.height(self.width, _GAP)
            for stretch in (_MOST_STRETCH, 1):
                height = min(natural * stretch, self.height - words.height - 24)
                if frames := mosaic.frames(self.kit, Rect(0, 0, self.width, height), _GAP, LEAST):
                    spare = self.height - height - words.height
                    # A band with much paper under it would hang from the top, so it goes in the middle.
                    y = 0.45 * (spare - 7) * (spare > 0.22 * self.height)
                    top = y + height + (12 if opens else 7)
                    yield "feature", self.page([*Block(tuple(frames)).at(0, y), *words.at(room.x, top)])
            width = min(mosaic.width(self.height, _GAP), self.width - 80)
            column = self.width - width - room.x - 12
            words = self.heading(opens, column, left).then(7, left.told(passage, column))
            for height in dict.fromkeys((self.height, min(mosaic.height(width, _GAP), self.height))):
                rect = Rect((self.width - width) * on_the_right, (self.height - height) / 2, width, height)
                if words.height <= room.height and (frames := mosaic.frames(self.kit, rect, _GAP, LEAST)):
                    top = room.y + 0.5 * (room.height - words.height)
                    yield "feature", self.page([*frames, *words.at(room.x if on_the_right else width + 12, top)])

    def full(self, passage: Passage, on_the_right: bool, *, told: bool) -> Page | None:
        """The photo on all of the page, or all but a strip at the spine.

        It is under its words if it is to be `told` there and they hide little.
        """
        width = self.height * passage.picture.shape
        frame = self.kit.frame(passage.picture, Rect(0, 0, self.width, self.height))
        if not frame and 0.88 * self.width < width < self.width:
            frame = self.kit.within(passage.picture, Rect((self.width - width) * on_the_right, 0, width, self.height))
        if not frame:
            return None
        room = frame.rect.grown(-self.room.x)
        words = self.kit.on(ON_A_PHOTO).told(passage, room.width)
        top = self.height - 16 - words.height
        hidden = Rect(room.x, top, room.width, words.height)
        if not told or top < 0.75 * self.height or self.kit.covers_a_face(frame, hidden):
            return self.page([frame])
        shade = (top - 40) / self.height, (top + 2) / self.height
        return self.page([replace(frame, shade=shade), *words.at(room.x, top)])

    def whole(self, passage: Passage, opens: Part | None) -> list[Page]:
        """The photo as large as the page allows uncropped, with its words on that page if they have room."""
        frame = self.kit.within(passage.picture, Rect(0, 0, self.width, self.height))
        for _, page in self.features(replace(passage, companions=()), opens, True):
            if page.frames[0].rect.area > 0.99 * frame.rect.area:
                return [page]
        return [self.words_alone(passage, opens), self.page([frame])]

    def alone(self, passage: Passage, first: int = 0) -> list[Page]:
        """Its pictures from the `first` on, without words: together if they fit, or else a page for each."""
        pictures, room = passage.pictures[first:], self.room
        for mosaic in mosaics_of(pictures) if pictures[1:] else []:
            width = min(room.width, mosaic.width(room.height, _GAP))
            height = mosaic.height(width, _GAP)
            if frames := mosaic.frames(self.kit, Rect(0, 0, width, height), _GAP, LEAST):
                return [self.centred(Block(tuple(frames), height), (self.width - width) / 2)]
        return [self.page([self.kit.within(picture, room)]) for picture in pictures]

    def words_alone(self, passage: Passage, opens: Part | None) -> Page:
        width = min(self.room.width, 140)
        style = self.kit.theme.aside.scaled(1.3) if len(passage.text) < 400 else self.kit.theme.body
        above = (self.heading(opens, width) if opens else self.kit.rule(width)).then(
            9, self.kit.label(passage.label, width)
        )
        block = above.then(5, self.kit.fitted(passage.text, style, width, self.room.height - above.height - 5))
        return self.centred(block, (self.width - width) / 2)

    def numbered(self, page: Page, number: int) -> Page:
        """In the outer corner, unless a photo runs off the page."""
        if not page.frames or not all(self.room.holds(item.rect) for item in page.items):
            return page
        kit = self.kit.aligned("right" if number % 2 else "left")
        folio = kit.label(str(number), self.room.width, kit.colours.muted)
        return replace(page, items=(*page.items, *folio.at(self.room.x, self.height - 14)))

    def _grid(
        self, told: list[_Told], grid: tuple[int, ...], share: float, equal: bool, opens: Part | None
    ) -> Page | None:
        """Cropped to fill the page if plain margins allow. Otherwise whole, and narrower if it is too tall."""
        width = self.room.width
        for attempt in range(4):
            if not (rows := self._rows(told, grid, share, equal, width)):
                return None
            heading = self.heading(opens, width)
            taken = (heading.height + _ROW_GAP) * bool(heading.items) + _ROW_GAP * (len(rows) - 1)
            stretch = (self.room.height - taken - sum(row.under for row in rows)) / sum(row.natural for row in rows)
            if (
                not attempt
                and 0.8 < stretch <= _MOST_FILLING
                and (page := self._stacked(rows, heading, width, stretch))
            ):
                return page
            if stretch >= 1:
                return self._stacked(rows, heading, width, 1)
            if 0 in grid:  # a smaller share does that
                return None
            width *= stretch - 0.005
        return None

    def _rows(
        self, told: list[_Told], grid: tuple[int, ...], share: float, equal: bool, whole: float
    ) -> list[_Row] | None:
        rows: list[_Row] = []
        waiting = iter(told)
        for count in grid:
            own = [next(waiting) for _ in range(count or 1)]
            if count == 0:
                width, flipped = whole * share, sum(row.beside for row in rows) % 2
                column = whole - width - _BESIDE
                if column < _NARROWEST_WORDS:
                    return None
                words = self.kit.aligned("left").told(own[0][0], column), 0 if flipped else width + _BESIDE
                rows.append(_Row([(own[0][1], (whole - width) * flipped, width)], [words]))
                continue
            room = whole * (share if grid == (1,) else 1)
            free = room - _COLUMN_GAP * (count - 1)
            height = (free - _GAP * sum(each.slack for _, each in own)) / sum(each.shape for _, each in own)
            x, row = (whole - room) / 2, _Row([], [])
            for passage, mosaic in own:
                width = free / count if equal else mosaic.width(height, _GAP)
                if width < _NARROWEST_WORDS:
                    return None
                row.cells.append((mosaic, x, width))
                apart = _APART * (count > 1)
                row.words.append((self.kit.told(passage, width - apart), x + apart / 2 * (self.kit.align == "center")))
                x += width + _COLUMN_GAP
            # Room for two lines at least, so that photos on facing pages end level.
            theme, labelled = self.kit.theme, any(passage.label for passage, _ in own)
            usual = (2 * theme.body.pitch + (theme.label.pitch + 0.8) * labelled) * self.kit.scale
            rows.append(replace(row, under=_UNDER + max(usual, *(block.height for block, _ in row.words))))
        return rows

    def _stacked(self, rows: list[_Row], heading: Block, whole: float, stretch: float) -> Page | None:
        """With every photo made taller or shorter alike."""
        y = heading.height + _ROW_GAP if heading.items else 0
        items: list[Item] = [*heading.items]
        for row in rows:
            height = row.natural * stretch
            for (mosaic, x, width), (words, left) in zip(row.cells, row.words, strict=True):
                frames = mosaic.frames(self.kit, Rect(x, y, width, height), _GAP, LEAST)
                if not frames or (row.beside and words.height > height):
                    return None
                items += [
                    *frames,
                    *words.at(left, y + ((height - words.height) / 2 if row.beside else height + _UNDER)),
                ]
            y += height + row.under + _ROW_GAP
        return self.centred(Block(tuple(items), y - _ROW_GAP), (self.width - whole) / 2)
