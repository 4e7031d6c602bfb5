"""Propose the photos that tell an album's story: spread over it, varied, good, and with its highlights."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from math import isqrt
from pathlib import Path

import numpy as np

from vistdesk.album.gathering import Album
from vistdesk.album.photo import Photo, Skipped
from vistdesk.album.pick.candidates import Candidates
from vistdesk.album.pick.meaning import Meaning, highlights_in
from vistdesk.album.pick.picks import FEW, MAX_COMPANIONS, Selection
from vistdesk.system.progress import Report, unreported

_LOOKED_AT, _LOOKED_AT_FOR_A_PICK = 80, 4
"""A larger album is sampled, so that picking takes about as long for thousands of photos as for hundreds."""
_BURST_REACH, _CLOSE_LOOKS = 6, 3
_CLEARLY = 1.15
"""How much better a near-duplicate must be to replace a pick that was chosen for what it shows."""
_GOOD_ENOUGH = 0.4
_HIGHLIGHT = 0.4
"""What a highlight counts for, as a share of the photos that one pick has to stand for."""


def usual_count(photos: Sequence[Photo]) -> int:
    """Eight to twelve for a day, and four a day for a trip."""
    days = len({photo.day for photo in photos if photo.day})
    return (
        len(photos) if len(photos) <= FEW else min(max(8, min(isqrt(len(photos)), FEW), min(4 * days, 48)), len(photos))
    )


class Picker:
    """Photos are named by their places in the album. It goes by their looks until it learns their meanings."""

    def __init__(self, album: Album) -> None:
        self.album = album
        self.turns: dict[int, int] = {}
        """For each photo that the model has checked, the quarter turns clockwise that make it upright."""
        self._known = Candidates(album)

    @property
    def skipped(self) -> list[Skipped]:
        """Files whose damage showed only when they were decoded."""
        return list(self._known.damaged.values())

    @property
    def examined(self) -> Album:
        """The album, with those files among its skipped, and with sideways photos turned upright."""
        photos = [
            photo.turned(self.turns[i]) if self.turns.get(i) else photo for i, photo in enumerate(self.album.photos)
        ]
        return self.album.only(photos, self.skipped)

    def unread(self, count: int | None, musts: Collection[int] = ()) -> dict[int, Path]:
        """The files whose meanings `pick` would use, and has yet to learn."""
        known = self._known
        wanted = self._sample(count or usual_count(self.album.photos), musts)
        return self.files(wanted - known.meanings.keys() - known.damaged.keys())

    def files(self, places: Collection[int]) -> dict[int, Path]:
        return {i: self.album.files[self.album.photos[i].id] for i in sorted(places)}

    def learn(self, meanings: Mapping[int, Meaning]) -> None:
        self._known.learn(meanings)

    def pick(
        self,
        count: int | None,
        musts: Collection[int] = (),
        unwanted: Collection[int] = (),
        report: Report = unreported,
    ) -> list[int]:
        """`count` photos with all of `musts` and none of `unwanted`, in order. Fewer if no more are fit.

        Without a count, the usual number, or fewer if the rest are near-duplicates.
        """
        known, most = self._known, count or usual_count(self.album.photos)
        allowed = [i for i in range(len(self.album.photos)) if i not in unwanted and i not in known.damaged]
        sample = known.look_at({*musts, *self._sample(most, musts).intersection(allowed)}, report)
        if len(self._fit(sample)) < most:  # a few pauses hold most of its course, or many files are damaged
            rest = self._fit(allowed)
            sample = known.look_at({*sample, *rest[:: max(len(rest) // (2 * most), 1)]}, report)
        fit = {*self._fit(sample), *musts}
        sample = [i for i in sample if i in fit]
        if len(sample) <= most and (count or len(allowed) <= most):
            return sample
        understood = [i for i in sample if i in known.meanings]
        if len(understood) >= max(most, 0.9 * len(sample)) and known.understands(musts):
            sample = understood
        picks = self._cover(sample, most, musts, fill=count is not None) if sample else []
        return sorted(self._sharpest(picks, {*musts, *known.favourites}, unwanted, report))

    def companions(self, selection: Selection, most: int, report: Report = unreported) -> dict[int, int]:
        """Good photos that repeat no other, each with the pick that it goes best beside. A pick has at most `most`."""
        known, taken = self._known, selection.shown
        seen = known.look_at({*known.looks, *taken}, report) if most else []
        hosts = [pick for pick in seen if pick in selection.picks]
        found: dict[int, list[int]] = {pick: [] for pick in hosts}
        shown, scale = [i for i in seen if i in taken], self._scale(seen, by_meaning=False) if hosts else 1
        for i in sorted(set(seen) - taken if hosts else (), key=lambda i: (-known.merit(i), i)):
            pick = hosts[int(known.kinship([i], hosts, scale, by_meaning=False).argmax())]
            if len(found[pick]) + len(selection.group(pick)) <= most and self._is_worth_showing(i, shown):
                found[pick].append(i)
                shown.append(i)
        return {i: pick for pick, some in found.items() for i in some}

    def bridged(self, selection: Selection, most: int = MAX_COMPANIONS) -> Selection:
        """With the best and most different photo between each two picks, where the first has fewer than `most`.

        It decodes nothing, and chooses among the photos that were looked at.
        """
        known, between = self._known, dict[int, int]()
        seen = sorted(known.looks)
        shown = [i for i in seen if i in selection.picks or i in selection.companions]
        for pick, following in pairwise(sorted(selection.picks) if most else ()):
            gap = [i for i in seen if pick < i < following and i not in shown and i not in selection.unwanted]
            gap = [i for i in gap if self._is_worth_showing(i, shown)]
            if gap and shown and len(selection.beside(pick)) < most:
                if by_meaning := known.understands(shown) and any(i in known.meanings for i in gap):
                    gap = [i for i in gap if i in known.meanings]
                news = known.differences(gap, shown, by_meaning=by_meaning).min(axis=1)
                between[pick] = gap[int((news * [known.merit(i) for i in gap]).argmax())]
                shown.append(between[pick])
        return replace(selection, between=between)

    def _fit(self, places: Sequence[int]) -> list[int]:
        """An album of nothing but screenshots is what its owner wants told."""
        return [i for i in places if not self._known.is_unfit(i)] or list(places)

    def _is_worth_showing(self, i: int, shown: Sequence[int]) -> bool:
        known = self._known
        return not known.is_unfit(i) and known.merit(i) > _GOOD_ENOUGH and not known.twins([i], shown).any()

    def _sample(self, count: int, musts: Collection[int]) -> set[int]:
        """The same whatever the model has said, so that it is asked once."""
        known, size = self._known, max(_LOOKED_AT, _LOOKED_AT_FOR_A_PICK * count)
        places = range(len(self.album.photos))
        fit = [i for i in places if known.ratings[i] >= 0 and self.album.photos[i].id not in self.album.screenshots]
        favourites = self._spread(sorted(known.favourites), size // 2)
        return {*musts, *favourites, *self._spread(fit or list(places), size)}

    def _spread(self, places: list[int], count: int) -> list[int]:
        """That many photos, evenly along the album's course."""
        if len(places) <= 1.5 * count:
            return places
        course = self._known.course[places]
        found = np.searchsorted(course, np.linspace(course[0], course[-1], count)).clip(0, len(places) - 1)
        return [places[i] for i in set(found.tolist())]

    def _scale(self, sample: Sequence[int], *, by_meaning: bool) -> float:
        return max(float(np.median(self._known.differences(sample, sample, by_meaning=by_meaning))) / 2, 0.02)

    def _cover(self, sample: list[int], count: int, musts: Collection[int], *, fill: bool) -> list[int]:
        """Add, one by one, the photo that best stands for the photos and highlights that no pick stands for yet."""
        known = self._known
        by_meaning = known.understands(sample)
        twins, differences = known.twins(sample, sample), known.differences(sample, sample, by_meaning=by_meaning)
        scale = self._scale(sample, by_meaning=by_meaning)
        # Capped, or an odd photo that stands only for itself would beat one that stands for a scene.
        kinship = known.kinship(sample, sample, scale, by_meaning=by_meaning).clip(max=0.5)
        merit = np.array([known.merit(i) for i in sample])
        # Twenty shots of one thing count for more than one, but not for twenty.
        weights = np.sqrt(merit) / np.cbrt(kinship.sum(axis=1))
        if by_meaning:
            highlights = highlights_in([known.meanings[i] for i in sample])
            worth = np.full(highlights.shape[1], _HIGHLIGHT * weights.sum() / count)
            kinship, weights = np.hstack([kinship, highlights]), np.concatenate([weights, worth])
        starred = np.array([known.ratings[i] * (i in known.favourites) for i in sample])
        chosen = [sample.index(i) for i in musts if i in sample]
        while len(chosen) < min(count, len(sample)):
            covered = kinship[chosen].max(axis=0, initial=0)
            novelty = np.clip(
                differences[chosen].min(axis=0, initial=1) / (scale * (1.5 if by_meaning else 1)), 0.05, 1
            )
            gains = np.maximum(kinship - covered, 0) @ weights * merit * novelty
            free = np.ones(len(sample), bool)
            free[chosen] = False
            if (fresh := free & ~twins[chosen].any(axis=0)).any():
                free = fresh
            elif not fill:
                break
            free &= starred == starred[free].max()
            chosen.append(int(np.where(free, gains, -np.inf).argmax()))
        return [sample[place] for place in chosen]

    def _sharpest(
        self, picks: list[int], fixed: Collection[int], unwanted: Collection[int], report: Report
    ) -> list[int]:
        """Each pick gives way to the best of its near-duplicates."""
        known, free = self._known, [i for i in picks if i not in fixed]
        known.look_at({j for i in free for j in self._around(i) if j not in unwanted}, report)
        rivals = {i: self._rivals(i, picks, unwanted) for i in free}
        known.look_closely({j for some in rivals.values() if len(some) > 1 for j in some}, report)
        for i, some in rivals.items():
            others = [j for j in picks if j != i]
            some = [j for j in some if j == i or (j not in others and not known.twins([j], others).any())]
            if i in known.meanings:
                known.learn({j: known.meanings[i] for j in some if j not in known.meanings})
            worth = {j: known.close.get(j, 0) * (1 + known.appeal(j)) for j in some}
            worth[i] *= _CLEARLY if i in known.meanings else 1
            picks[picks.index(i)] = max(some, key=worth.__getitem__)
        return picks

    def _rivals(self, pick: int, picks: Sequence[int], unwanted: Collection[int]) -> list[int]:
        """The pick and the best of its near-duplicates."""
        known = self._known
        others = [i for i in known.looks if i not in picks and i not in unwanted and not known.is_unfit(i)]
        twins = [i for i, twin in zip(others, known.twins([pick], others)[0], strict=True) if twin]
        return [pick, *sorted(twins, key=lambda i: -known.looks[i].sharpness * known.appeal(i))[: _CLOSE_LOOKS - 1]]

    def _around(self, pick: int) -> list[int]:
        """The neighbours that may be of its burst."""
        seconds = self._known.seconds
        reach = range(max(pick - _BURST_REACH, 0), min(pick + _BURST_REACH + 1, len(self.album.photos)))
        undated = np.isnan(seconds(pick))
        return [i for i in reach if (abs(i - pick) <= 2 if undated else abs(seconds(i) - seconds(pick)) <= 15)]
