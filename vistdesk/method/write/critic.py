"""Check the small writer's drafts against the evidence, and price their words while they are being written."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from vistdesk.method.write.prompts import Brief
from vistdesk.method.write.relations import changes_a_relation, parts_a_relation
from vistdesk.method.write.tasks import Want
from vistdesk.text import tact
from vistdesk.text.words import FULL_STOP, JOINT, WORD, content_words, expresses, is_whole, stem, stems, tokens

# In nats, against the writer's log-probability of the whole sentence.
_FAULT = 20.0
_DENIED = 2.0
_GUESSED = 4.0
_REPEATED_WORD = 1.0
_REPEATED_PAIR = 0.5
_SAME_OPENING = 1.0
_COPIED_RUN = 1.0
_ASKED = 1.5
_NAMED = 3.0
_IDLE = 2.0

_PATIENCE = 14
"""In words, beyond those asked for. A shorter sentence may not end with something left out. A longer would run on."""
_CAPTION_TALK = re.compile(
    r"\b(group of (people|men|women)|in the (back|fore)ground"
    r"|(a|one) (man|woman|person)|(two|three) (men|women|people))\b",
    re.IGNORECASE,
)
_WRONG_VOICE = {
    "we": re.compile(r"\b(I|[Mm]y|me|mine|myself)\b"),
    "I": re.compile(r"(?!)"),  # one teller in company says "we" too
    "they": re.compile(r"\b(I|[Mm]y|me|[Ww]e|us|[Oo]ur)\b"),
}
_SECOND_SENTENCE = re.compile(rf"({FULL_STOP}|[!?])[\"”']? ")
_NAME_OR_NUMBER = re.compile(r"(?<=[ (])[A-Z][^\W\d]+|\d+")
_IDLE_VERB = re.compile(r"\bto (find|get|take|keep|look|walk|go|sit|ask|see|gather|move|stop|wait)\b")
"""They fit any photo, and so are the likeliest start of any idea."""
_ENDING = re.compile(r"\b(way to (finish|end)|(finish(ed)?|end(ed)?) (the|our|my|their) (day|night|evening|visit))\b")
_RELATION = re.compile(r"\(.*?\)")


def _is_name(word: str) -> bool:
    """In any script, so also in one without capitals."""
    return not word.islower() and any(map(str.isalnum, word))


def _begins(name: str, text: str) -> bool:
    """Whether the text ends in the start of the name, most of which take several tokens."""
    start = text.rpartition(" ")[2]
    return len(start) > 1 and name.startswith(start)


def _runs(words: Sequence[str]) -> set[tuple[str, str, str]]:
    return set(zip(words, words[1:], words[2:], strict=False))


def stray_signs(text: str, typed: str) -> set[str]:
    """Those of markup, or of a cue such as "Noor (our daughter)", unless the owner typed them."""
    return set(text).intersection("\\()[]{}<>|*_#").difference(typed)


def idleness(ideas: str) -> float:
    """The price of a list of ideas, or of as much of one as there is."""
    words = stems(ideas)
    return _IDLE * (len(_IDLE_VERB.findall(ideas)) + len(words) - len(set(words)))


class Critic:
    def __init__(
        self,
        brief: Brief,
        want: Want,
        others: Sequence[str],
        given: Sequence[str],
        named: str = "",
        ideas: Sequence[str] = (),
        *,
        closes: bool = True,
    ) -> None:
        """For one sentence among the story's `others`. It must tell what is `given`, and spell whatever is `named`."""
        self._brief, self._want, self._given = brief, want, [text for text in given if text]
        self._named, self._closes = named, closes
        self._others = [*others, *want.refused]
        self._typed = " ".join([brief.occasion, *given, named])
        self._known = f"{self._typed} {want.seen}"
        self._seen = set(stems(f"{self._known} {' '.join(map(str, brief.photos))}"))
        self._asked = set(stems(" ".join([*given, named])))
        self._names = {word for word in re.findall(WORD, _RELATION.sub("", named)) if _is_name(word)}
        self._names |= {name for text in given if JOINT not in text for name in _NAME_OR_NUMBER.findall(text)}
        self._banned = {word for idea in want.banned for word in stems(idea)} - set(stems(self._known))
        self._words = Counter(word for other in self._others for word in set(stems(other)) - self._asked)
        self._guessed = set(stems(" ".join(ideas))) - self._seen
        """The path's `ideas` are guesses, and the writer tells them as fact. No photo bears these words out."""
        self._pairs = {pair for other in self._others for pair in pairwise(tokens(other))}
        self._runs = _runs(tokens(want.seen)) - _runs(tokens(self._typed))
        self._openings = Counter(token for other in self._others for token in tokens(other)[:1])

    def cost(self, text: str) -> float:
        """Of a sentence, or of as much of one as there is."""
        said = tokens(text)
        early_end = is_whole(text) and (not self._asked or len(said) < _PATIENCE + len(self._asked))
        words = content_words(text)
        own = [stem(word) for word in words]
        # To reward the first word would start each sentence with its idea's verb: "Hearing the music was a treat."
        later = text.strip().partition(" ")[2]
        return (
            _FAULT * len(self.faults(text) if early_end else self.slips(text))
            + _DENIED * sum(stem(word) not in self._seen and self._want.denies(word) for word in words)
            + _GUESSED * len(self._guessed.intersection(own))
            + _REPEATED_WORD * (sum(self._words[word] for word in own) + 2 * (len(own) - len(set(own))))
            + _REPEATED_PAIR * sum(pair in self._pairs for pair in pairwise(said))
            + _SAME_OPENING * sum(self._openings[token] for token in said[:1])
            + _COPIED_RUN * len(self._runs & _runs(said))
            - _ASKED * len(self._asked.intersection(stems(later)))
            - _NAMED * sum(name in text or _begins(name, text) for name in self._names)
        )

    def untold(self, text: str) -> float:
        """The share of the `given` words that a sentence lacks."""
        wanted = set(stems(" ".join(self._given)))
        return len(wanted - set(stems(text))) / max(len(wanted), 1)

    def faults(self, text: str) -> list[str]:
        """All the rules that a finished sentence breaks."""
        checks = {
            "breaks off": not is_whole(text),
            "leaves out a name or a number": not all(name.casefold() in text.casefold() for name in self._names),
            "leaves out an idea": not all(expresses(idea, text) for idea in self._given),
            "parts a relation from its name": parts_a_relation(text, self._named, " ".join(self._given)),
            "changes a relation": changes_a_relation(
                text, self._named, " ".join(self._given), by_a_teller=self._brief.voice != "they"
            ),
            "repeats a sentence": text in self._others,
        }
        return self.slips(text) + [fault for fault, found in checks.items() if found]

    def slips(self, text: str) -> list[str]:
        """The rules that a sentence breaks by what it says, however it goes on."""
        voice, known = _WRONG_VOICE[self._brief.voice], self._known.casefold()
        checks = {
            "is two sentences": _SECOND_SENTENCE.search(text),
            "reads as a caption": _CAPTION_TALK.search(text),
            "is in another voice": voice.search(text) and not (self._brief.voice == "we" and voice.search(self._typed)),
            "invents a name or a number": any(name.casefold() not in known for name in _NAME_OR_NUMBER.findall(text)),
            "ends the day early": not self._closes and _ENDING.search(text) and not _ENDING.search(known),
            "has a stray sign": stray_signs(text, " ".join([self._brief.occasion, *self._given])),
            "tells a banned idea": self._banned.intersection(stems(text)),
            "is tactless": tact.is_tactless(text, self._known, solemn=self._brief.tone == "quiet"),
        }
        return [fault for fault, found in checks.items() if found]
