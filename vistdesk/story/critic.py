"""Price the words of a sentence while it is being written, so that the search goes where a good one is."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from vistdesk.story.claims import invention
from vistdesk.story.prompts import Beat, Brief
from vistdesk.story.rules import Rules, is_whole
from vistdesk.story.words import stem, stems, themes_in

# In nats, to be taken from the writer's log-probability of the whole sentence.
_INVENTION = 4.0
_REPEATED_IDEA = 1.5
_REPEATED_WORD = 0.6
_REPEATED_PAIR = 1.5
_STUTTER = 1.5
_SAME_OPENING = 1.5
_MISSING_WORD = 1.5
_FAULT = 20.0
_SUBJECT = -1.5
_ASKED = -5.0

_SUBJECT_WORDS = 3
"""More of a caption's words earn nothing, or the writer would copy it."""
_FULL_SENTENCE = 11
"""In words."""
_REMEMBERED = 12
"""A word may come again, if none of this many sentences has it."""
_ECHO_SPAN = 7
"""A word stutters if it is among this many before it."""
_UNTRUE = 1.0
"""The invention at which a draft is sent back."""


class Critic:
    def __init__(self, brief: Brief, beats: Sequence[Beat], others: Sequence[str]) -> None:
        """`beats` has the sentence's own or, for a bridge, those on both sides. `others` ends with the nearest."""
        beat = beats[0] if len(beats) == 1 else None
        self.rules = Rules(brief, others, beat)
        known = [text for b in beats for text in (b.caption, b.note, b.time, *b.themes, *b.stressed)]
        self._shown = " ".join([*known, brief.occasion, brief.place, brief.people]).lower()
        self._elsewhere = " ".join(brief.captions)
        self._subject = {stem(theme) for theme in themes_in(beat.caption)} if beat else set()
        self._asked = set(stems(" ".join([beat.note, *beat.stressed, *beat.mention]))) if beat else set()
        self._near = [_tokens(other) for other in others[-_REMEMBERED:] if other]
        self._ideas = Counter(word for other in others[-_REMEMBERED:] for word in set(stems(other)))
        self._words = Counter(token for other in self._near for token in other)
        self._pairs = Counter(pair for other in self._near for pair in pairwise(other))

    def cost(self, text: str) -> float:
        """Of a sentence, or of as much of one as there is."""
        whole, tokens = is_whole(text), _tokens(text)
        if not whole and tokens and f" {tokens[-1]}" in f" {self._shown}":
            invented = self._invention(text.rpartition(" ")[0])  # it may be half of a word that the photo shows
        else:
            invented = self._invention(text)
        words = stems(text)
        cost = (
            _INVENTION * invented
            + _REPEATED_IDEA * (sum(self._ideas[word] for word in words) + 2 * (len(words) - len(set(words))))
            + _REPEATED_WORD * sum(self._words[token] for token in tokens) / max(len(self._near), 1)
            + _REPEATED_PAIR * sum(self._pairs[pair] for pair in pairwise(tokens))
            + _STUTTER * sum(token in tokens[max(i - _ECHO_SPAN, 0) : i] for i, token in enumerate(tokens))
            + _SAME_OPENING * sum(other[:1] == tokens[:1] for other in self._near)
            + _SUBJECT * min(len(self._subject.intersection(words)), _SUBJECT_WORDS)
            + _ASKED * len(self._asked.intersection(words))
            + _FAULT * len(self.rules.faults(text) if whole else self.rules.slips(text))
        )
        return cost + whole * _MISSING_WORD * max(_FULL_SENTENCE - len(text.split()), 0)

    def accepts(self, text: str) -> bool:
        return not self.rules.faults(text) and self._invention(text) < _UNTRUE

    def _invention(self, text: str) -> float:
        return invention(text, self._shown, self._elsewhere)


def _tokens(sentence: str) -> list[str]:
    return re.findall(r"\w+|,", sentence.lower())
