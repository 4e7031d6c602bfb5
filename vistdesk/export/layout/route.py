"""A map of a trip's stops. It is drawn from the towns' own centres, and never from where a photo was taken."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby, pairwise
from math import ceil

import numpy as np
from numpy.typing import NDArray

from vistdesk.album.places.earth import kilometres
from vistdesk.album.places.towns import Town, all_towns
from vistdesk.export.document import Document
from vistdesk.export.layout.kit import Kit
from vistdesk.export.layout.page import Block, Drawing, Item, Page, Rect, Shape, Style, filled
from vistdesk.export.layout.sheets import Sheets
from vistdesk.system.folders import resource

_Points = NDArray[np.float64]
_NARROWEST = 1.6
"""In degrees. Any closer, the outlines look coarse."""
_FARTHEST = 60
"""In kilometres. A town of the photo's place name that is further off is another one."""
_MOST_LISTED, _MOST_OTHERS = 12, 12


@dataclass
class _Stop:
    town: Town
    name: str
    days: list[date] = field(default_factory=list)
    sights: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _View:
    rect: Rect
    middle: _Points
    scale: float
    """Millimetres to a degree of longitude."""

    def place(self, degrees: _Points) -> _Points:
        rect = self.rect
        return (_mercator(degrees) - self.middle) * self.scale + (rect.x + rect.width / 2, rect.y + rect.height / 2)

    def town(self, town: Town) -> tuple[float, float]:
        east = (town.longitude - self.middle[0] + 180) % 360 - 180 + self.middle[0]
        x, y = self.place(np.array([[east, town.latitude]]))[0]
        return float(x), float(y)


def route_page(document: Document, sheets: Sheets) -> Page | None:
    """None unless the photos are from two towns or more."""
    visits, cities = _visits(document)
    stops = list({stop.town.geonameid: stop for stop in visits}.values())
    if len(stops) < 2:
        return None
    kit, room = sheets.kit.aligned("left"), sheets.room
    legend = _legend(stops, kit, room.width, dated=any(passage.label[:1].isdigit() for passage in document.passages))
    legend = legend if legend.height < 0.45 * room.height else Block()
    view = _view(visits, room._replace(height=room.height - legend.height - 9 * bool(legend.items)))
    spots = [view.town(stop.town) for stop in stops]
    taken = [Rect(x, y, 0, 0).grown(1.8) for x, y in spots]
    shapes = [*filled(view.rect, kit.theme.water).shapes, *_outlines(view, kit)]
    shapes += (legs := [_leg(view.town(a.town), view.town(b.town), kit.colours.accent) for a, b in pairwise(visits)])
    shapes += [_dot(spot, 1.5, kit.colours.accent, kit.colours.paper) for spot in spots]
    names: list[Item] = []
    for stop, spot in zip(stops, spots, strict=True):
        names += (name := _beside(spot, stop.name, kit, kit.theme.body, kit.colours.ink, view.rect, taken))
        taken += [item.rect for item in name]
    others, route = 0, [Rect(*point, 0, 0).grown(1.5) for leg in legs for point in leg.points]
    for city in cities:
        spot = view.town(city)
        around = Rect(*spot, 0, 0).grown(11)
        if others < _MOST_OTHERS and view.rect.holds(around) and not any(map(around.overlaps, taken)):
            small = kit.theme.body.scaled(0.66)
            name = _beside(spot, city.name, kit, small, kit.colours.muted, view.rect, [*taken, *route])
            taken += [item.rect for item in name]
            shapes += [_dot(spot, 0.5, kit.colours.muted)] * len(name)
            names, others = [*names, *name], others + 1
    return sheets.page([Drawing(view.rect, tuple(shapes)), *names, *legend.at(room.x, room.bottom - legend.height)])


def _visits(document: Document) -> tuple[list[_Stop], list[Town]]:
    """The stops in their order, a town as often as it was come to; and the world's cities, the largest first."""
    placed = [(p.picture.photo, p.sight) for p in document.passages if p.picture.photo.position]
    names = {photo.place for photo, _ in placed if photo.place}
    if len(names) < 2:
        return [], []
    towns = [town for piece in all_towns() for town in piece if town.name in names or town.population > 40_000]
    named = [town for town in towns if town.name in names]
    stops: dict[int, _Stop] = {}
    visited = []
    for photo, sight in placed:
        assert photo.position
        near = {
            i: kilometres(photo.position, t.latitude, t.longitude) for i, t in enumerate(named) if t.name == photo.place
        }
        if near and min(near.values()) < _FARTHEST:
            visited.append(i := min(near, key=near.__getitem__))
            stop = stops.setdefault(i, _Stop(named[i], named[i].name))
            stop.days += [photo.day] if photo.day and photo.clock else []
            stop.sights += [sight] if sight and sight not in stop.sights else []
    return [stops[i] for i, _ in groupby(visited)], sorted(towns, key=lambda town: -town.population)


def _legend(stops: Sequence[_Stop], kit: Kit, width: float, *, dated: bool) -> Block:
    """Each stop with its day and its sights."""
    if len(stops) > _MOST_LISTED:
        return Block()
    columns = ceil(len(stops) / ceil(len(stops) / 4))
    each, legend = (width + 6) / columns, Block()
    for first in range(0, len(stops), columns):
        cells = []
        for stop in stops[first : first + columns]:
            day = kit.label(f"{stop.days[0].day} {stop.days[0]:%B}" if stop.days and dated else "", each - 6)
            name = kit.fitted(stop.name, kit.theme.title.scaled(0.42), each - 6, 16)
            sights = kit.words(", ".join(stop.sights), kit.theme.body.scaled(0.8), each - 6, kit.colours.muted)
            cells.append(day.then(1, name).then(1, sights))
        row = tuple(item for i, cell in enumerate(cells) for item in cell.at(i * each, 0))
        legend = legend.then(5, Block(row, max(cell.height for cell in cells)))
    return legend


def _view(visits: Sequence[_Stop], rect: Rect) -> _View:
    degrees = np.array([(stop.town.longitude, stop.town.latitude) for stop in visits])
    easts = np.sort(degrees[:, 0])
    west = easts[(np.diff(easts, append=easts[0] + 360).argmax() + 1) % len(easts)]  # after the widest gap
    degrees[:, 0] = (degrees[:, 0] - west) % 360 + west
    flat = _mercator(degrees)
    scale = min((rect.width, rect.height) / np.maximum(1.5 * np.ptp(flat, axis=0), _NARROWEST))
    return _View(rect, (flat.min(axis=0) + flat.max(axis=0)) / 2, float(max(scale, rect.width / 380)))


def _mercator(degrees: _Points) -> _Points:
    north = np.radians(np.clip(degrees[:, 1], -85, 85))
    return np.column_stack([degrees[:, 0], -np.degrees(np.arcsinh(np.tan(north)))])


def _outlines(view: _View, kit: Kit) -> Iterator[Shape]:
    """Natural Earth's, with no more points than show."""
    theme, edge = kit.theme, view.rect.grown(2)
    low, high = (edge.x, edge.y), (edge.right, edge.bottom)
    paints = {
        "countries": Shape((), theme.land, kit.colours.muted, 0.08),
        "lakes": Shape((), theme.water),
        "rivers": Shape((), "", theme.water, 0.3),
    }
    with np.load(resource("map.npz")) as data:
        for layer, paint in paints.items():
            placed = view.place(np.cumsum(data[layer], axis=1).T / data["steps"])
            for line in np.split(placed, data[f"{layer}_ends"][:-1]):
                for turn in (-360, 0, 360):
                    points = np.clip(line + np.array([turn * view.scale, 0]), low, high)
                    if np.ptp(points, axis=0).min() > 0.3:
                        moved = np.diff(np.round(points / 0.35), axis=0, prepend=-99).any(axis=1)
                        kept = tuple((x, y) for x, y in np.round(points[moved], 2).tolist())
                        yield Shape(kept, paint.fill, paint.stroke, paint.thickness)


def _leg(start: tuple[float, float], end: tuple[float, float], colour: str) -> Shape:
    """Bowed, so that it is not taken for a road."""
    share, way = np.linspace(0, 1, 25)[:, None], np.subtract(end, start)
    points = start + share * way + 0.45 * share * (1 - share) * (way[1], -way[0])
    return Shape(tuple((x, y) for x, y in points.tolist()), "", colour, 0.55)


def _dot(spot: tuple[float, float], radius: float, fill: str, rim: str = "") -> Shape:
    angles = np.linspace(0, 2 * np.pi, 33)
    points = spot + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return Shape(tuple((x, y) for x, y in points.tolist()), fill, rim, 0.5)


def _beside(
    spot: tuple[float, float], name: str, kit: Kit, style: Style, colour: str, room: Rect, taken: Sequence[Rect]
) -> tuple[Item, ...]:
    """The name, on the first side of its spot that is free."""
    block = kit.words(name, style, width := kit.ruler.width(name, style.scaled(kit.scale)) + 1, colour)
    gap, height = 0.5 * style.size + 0.4, block.height
    for across, down in (
        (gap, -height / 2),
        (-gap - width, -height / 2),
        (-width / 2, -gap - height),
        (-width / 2, gap),
    ):
        rect = Rect(spot[0] + across, spot[1] + down, width, height)
        if room.holds(rect) and not any(map(rect.overlaps, taken)):
            return block.at(rect.x, rect.y)
    return ()
