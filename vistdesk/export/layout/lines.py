"""Break text into lines, with real quotation marks and no last word left alone."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from unicodedata import bidirectional, category, east_asian_width

from vistdesk.export.layout.page import Style

Measure = Callable[[Style, Sequence[str]], Sequence[float]]
_SHORTEST_LAST = 0.25
"""As a share of the measure. With a shorter last line, the lines are evened out."""
_JOINERS = "\u200d\ufe0e\ufe0f"
_NEVER_FIRST = "、。，．！？：；）」』】ー"


def curled(text: str) -> str:
    """With the quotation marks and apostrophes of print."""
    text = re.sub(r"(?<!\w)'(?=(?:\d\ds?|em|til|tis|twas|n)\b)", "’", text)
    for plain, opening, closing in ('"“”', "'‘’"):
        text = re.sub(rf"(?<![^\s(\[{{—–“‘']){plain}(?=\S)", opening, text).replace(plain, closing)
    return text


def runs_leftwards(text: str) -> bool:
    """As its first letter does."""
    return next((kind for kind in map(bidirectional, text) if kind in ("L", "R", "AL")), "L") != "L"


class Ruler:
    """It asks for the width of each word only once."""

    def __init__(self, measure: Measure) -> None:
        self._measure = measure
        self._known: dict[Style, dict[str, float]] = {}
        self._broken: dict[tuple[str, Style, float, bool], tuple[str, ...]] = {}

    def width(self, line: str, style: Style) -> float:
        words = line.split(" ")
        return sum(self._widths(words, style)) + (len(words) - 1) * self._space(style)

    def lines(self, text: str, style: Style, width: float, *, even: bool = False) -> tuple[str, ...]:
        """With `even`, as alike in length as they can be."""
        if (key := (text, style, width, even)) not in self._broken:
            self._broken[key] = self._break(text, style, width, even) if text.strip() else ()
        return self._broken[key]

    def _break(self, text: str, style: Style, width: float, even: bool) -> tuple[str, ...]:
        words, space = text.split(), self._space(style)
        pieces: list[tuple[str, float]] = []  # one that begins a word has its space before it
        for word, size in zip(words, self._widths(words, style), strict=True):
            breakable = size > width or any(east_asian_width(letter) == "W" for letter in word)
            parts = _clusters(word) if breakable else [word]
            (first, wide), *rest = zip(parts, self._widths(parts, style), strict=True)
            pieces += [
                (f" {first}", wide + space),
                *((part, more + style.tracking * style.size) for part, more in rest),
            ]
        if len(pieces) > 2 and pieces[-2][1] + pieces[-1][1] - space * pieces[-2][0].startswith(" ") <= width:
            pieces[-2:] = [(pieces[-2][0] + pieces[-1][0], pieces[-2][1] + pieces[-1][1])]

        def filled(room: float) -> list[str]:
            lines, used = [], float("inf")
            for piece, size in pieces:
                if used + size > room:
                    lines.append(piece.lstrip())
                    used = size - space * piece.startswith(" ")
                else:
                    lines[-1] += piece
                    used += size
            return lines

        best, low, high = filled(width), 0.0, width
        stub = len(best) > 1 and self.width(best[-1], style) < _SHORTEST_LAST * width
        while (even or stub) and len(best) > 1 and high - low > width / 100:
            if len(tried := filled(middle := (low + high) / 2)) <= len(best):
                best, high = tried, middle
            else:
                low = middle
        if even and len(best) == 2:  # at a pause, if one is near enough the middle
            for pause in re.finditer(r"(?<=[,;:.!?])”? ", whole := " ".join(words)):
                halves = whole[: pause.end() - 1], whole[pause.end() :]
                short, long = sorted(self.width(half, style) for half in halves)
                if long <= min(width, 1.7 * short) and " " in halves[1]:
                    return halves
        return tuple(best)

    def _space(self, style: Style) -> float:
        apart, together = self._widths(["n n", "nn"], style)
        return apart - together + style.tracking * style.size

    def _widths(self, pieces: Sequence[str], style: Style) -> list[float]:
        unit = replace(style, size=10, leading=1)
        known = self._known.setdefault(unit, {})
        if new := [piece for piece in dict.fromkeys(pieces) if piece not in known]:
            known |= zip(new, self._measure(unit, new), strict=True)
        return [known[piece] * style.size / 10 for piece in pieces]


def _clusters(word: str) -> list[str]:
    """The parts that it may break into: each letter with its marks."""
    parts: list[str] = []
    for letter in word:
        clings = category(letter) in ("Mn", "Mc", "Me", "Sk") or letter in _JOINERS + _NEVER_FIRST
        if parts and (clings or parts[-1][-1] == "\u200d") and len(parts[-1]) < 12:
            parts[-1] += letter
        else:
            parts.append(letter)
    return parts
