"""Let plain names stand in for those that the writer could not copy, and put the user's back afterwards."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from vistdesk.method.write.prompts import Beat, Brief, Request
from vistdesk.text.words import WORD

# Each is one token, so no half of one is ever judged.
_PEOPLE = "Robin Jamie Morgan Casey Taylor Jordan Alex Sam Riley Quinn Jesse Charlie".split()
_PLACES = "Richmond Durham Salem Perth Dover Bristol".split()


class StandIns:
    """The tokenizer spells a letter beyond ASCII in bytes, and the writer often gets one of them wrong."""

    def __init__(self, brief: Brief, beats: Sequence[Beat], others: Iterable[str] = ()) -> None:
        places = " ".join(text for beat in beats for text in (beat.place, beat.sight))
        typed = " ".join([brief.occasion, *(text for b in beats for text in (b.people, b.company, b.note)), *others])
        taken = " ".join([typed, places, *map(str, brief.photos)])
        self._for: dict[str, str] = {}
        for text, stand_ins in ((places, _PLACES), (typed, _PEOPLE)):
            words = (re.sub("['’]s$", "", word) for word in re.findall(WORD, text))
            hard = [w for w in dict.fromkeys(words) if _is_hard_name(w) and w not in self._for]
            self._for |= dict(zip(hard, (name for name in stand_ins if name not in taken), strict=False))

    def put_in(self, request: Request) -> Request:
        cost, hear = request.cost, request.hear
        return replace(
            request,
            prompt=_swapped(request.prompt, self._for),
            cost=cost and (lambda text: cost(self.taken_out(text))),
            hear=hear and (lambda text: hear(self.taken_out(text))),
        )

    def taken_out(self, answer: str) -> str:
        return _swapped(answer, {stand_in: name for name, stand_in in self._for.items()})


def _is_hard_name(word: str) -> bool:
    return not word.islower() and any(letter.isalpha() and not letter.isascii() for letter in word)


def _swapped(text: str, swaps: dict[str, str]) -> str:
    if not swaps:
        return text
    longest_first = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{longest_first})(?!\w)", lambda found: swaps[found[0]], text)
