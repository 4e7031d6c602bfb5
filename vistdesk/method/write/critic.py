"""Price the words of a sentence while it is being written, so that the search goes where a good one is."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from vistdesk.method.write.claims import invention
from vistdesk.method.write.prompts import Beat, Brief
from vistdesk.method.write.rules import Rules, is_whole
from vistdesk.method.write.wording import wording
from vistdesk.text.words import proper_words, stem, stems, themes_in, tokens

# In nats, to be taken from the writer's log-probability of the whole sentence. Higher prices than these make
# it avoid the plain word for a thing, and write nonsense.
_INVENTION = 3.0
_REPEATED_IDEA = 0.7
_REPEATED_WORD = 0.4
_REPEATED_PAIR = 1.0
_STUTTER = 1.0
_SAME_OPENING = 1.5
_ODD_WORD = 1.5
_FAULT = 20.0
# And to be added to it.
_SUBJECT = 1.5
_ASKED = 2.5
_NAMED = 4.0
_TONE = 1.0

_ENOUGH_TONE = {"warm": 0.0, "plain": 0.5, "playful": 3.0}
"""The log-odds past which more of a tone earns nothing. The writer is warm enough unasked."""
_SUBJECT_WORDS = 3
"""More of a caption's words earn nothing, or the writer would copy it."""
_FULL_SENTENCE, _LONG_SENTENCE = 11, 20
"""In words. What the user asks for comes on top."""
_REMEMBERED = 12
"""A word may come again, if none of this many sentences has it."""
_ECHO_SPAN = 7
"""A word stutters if it is among this many before it."""
_UNTRUE = 1.0
"""The invention at which a draft is sent back."""


class Critic:
    def __init__(self, brief: Brief, beats: Sequence[Beat], others: Sequence[str], idea: str = "") -> None:
        """`beats` has the sentence's own or, for a bridge, those on both sides. `others` ends with the nearest.

        `idea` is one that the user chose for a bridge.
        """
        beat = beats[0] if len(beats) == 1 else None
        self.rules = Rules(brief, others, beat, idea)
        known = [text for b in beats for text in (b.caption, b.note, b.time, *b.themes, *b.stressed)]
        self._shown = " ".join([*known, idea, brief.occasion, brief.place, brief.people]).lower()
        jokes = (word for word, odds in wording().tones["playful"].items() if odds >= 1 and brief.tone == "playful")
        self._elsewhere = " ".join([*brief.captions, *jokes])
        self._subject = {stem(theme) for theme in themes_in(beat.caption)} if beat else set()
        asked = [beat.note, *beat.stressed, *beat.mention] if beat else [idea]
        self._asked = set(stems(" ".join(asked)))
        self._names = {token for name in self.rules.names for word in proper_words(name) for token in tokens(word)[:1]}
        self._asked -= {stem(name) for name in self._names}
        self._longest = _LONG_SENTENCE + len(" ".join(asked).split()) // 2
        self._tone, self._enough_tone = wording().tones[brief.tone], _ENOUGH_TONE[brief.tone]
        self._near = [tokens(other) for other in others[-_REMEMBERED:] if other]
        self._ideas = Counter(word for other in others[-_REMEMBERED:] for word in set(stems(other)))
        self._words = Counter(token for other in self._near for token in other)
        self._pairs = Counter(pair for other in self._near for pair in pairwise(other))

    def cost(self, text: str) -> float:
        """Of a sentence, or of as much of one as there is."""
        whole, said, words = is_whole(text), tokens(text), stems(text)
        # The last word may be the first half of one that the photo shows.
        begun = not whole and said and f" {said[-1]}" in f" {self._shown}"
        length = len(text.split())
        return (
            _INVENTION * self._invention(text.rpartition(" ")[0] if begun else text)
            + self._repetition(said, words)
            - _SUBJECT * min(len(self._subject.intersection(words)), _SUBJECT_WORDS)
            - _ASKED * len(self._asked.intersection(words))
            - _NAMED * sum(name in said or bool(begun and _begins(name, said[-1])) for name in self._names)
            - _TONE * min(sum(self._tone.get(token, 0) for token in set(said)), self._enough_tone)
            + _ODD_WORD * (whole * max(_FULL_SENTENCE - length, 0) + max(length - self._longest, 0))
            + _FAULT * len(self.rules.faults(text) if whole else self.rules.slips(text))
        )

    def accepts(self, text: str) -> bool:
        return not self.rules.faults(text) and self._invention(text) < _UNTRUE

    def _repetition(self, said: Sequence[str], words: Sequence[str]) -> float:
        return (
            _REPEATED_IDEA * (sum(self._ideas[word] for word in words) + 2 * (len(words) - len(set(words))))
            + _REPEATED_WORD * sum(self._words[token] for token in said) / max(len(self._near), 1)
            + _REPEATED_PAIR * sum(self._pairs[pair] for pair in pairwise(said))
            + _STUTTER * sum(token in said[max(i - _ECHO_SPAN, 0) : i] for i, token in enumerate(said))
            + _SAME_OPENING * sum(other[:1] == said[:1] for other in self._near)
        )

    def _invention(self, text: str) -> float:
        return invention(text, self._shown, self._elsewhere)


def _begins(name: str, token: str) -> bool:
    return len(token) > 2 and name.startswith(token)
