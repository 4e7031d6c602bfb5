"""The rules that a sentence must keep, however likely the writer finds it."""

import re
from collections.abc import Sequence

from vistdesk.method.write.prompts import Beat, Brief
from vistdesk.text import tact
from vistdesk.text.words import FULL_STOP, WORD, expresses, names

_CAPTION_TALK = re.compile(
    r"\b(group of (people|men|women|girls|boys)|in the (background|foreground)|(the|this) (photo|image|picture)"
    r"|(photo|picture) shows|(a|the|one) (man|woman|person)|two (men|women|people)|on the (left|right))\b",
    re.IGNORECASE,
)
FIRST_PERSON = re.compile(r"\b(I|[Mm]y|me|[Ww]e|us|[Oo]ur)\b")
_WRONG_VOICE = {
    "we": re.compile(r"\b(I|[Mm]y|me|mine|myself)\b"),
    "I": re.compile(r"\b([Ww]e|us|[Oo]urs?|ourselves)\b"),
    "they": FIRST_PERSON,
}
_OWN_VOICE = {"we": re.compile(r"\b([Ww]e|us|[Oo]ur)\b"), "I": re.compile(r"\b(I|[Mm]y|me)\b"), "they": re.compile("")}
_OPENING = re.compile(
    r"\b(began|started|opened|kicked off) (our|my|their|the) (?!(second|third|next|last|new) )\w+"
    r"|\b(trip|visit|holiday|vacation) (began|started)|\bfirst (stop|thing)\b",
    re.IGNORECASE,
)
_ENDING = re.compile(
    r"\b(finished|ended) (with|our|my|their|the (day|trip))|^(finally|lastly|last of all|in the end|by the end)"
    r"|\b(end of|last) (the |our |my |their )?(trip|day|stop|thing)"
    r"|\b(trip|visit|holiday|vacation) (ended|was over)|\b(went|headed|drove|flew) (\w+ )?home",
    re.IGNORECASE,
)
_SECOND_SENTENCE = re.compile(rf"({FULL_STOP}|[!?])[\"”']? ")
_END = re.compile(rf"[^\s.,](?:{FULL_STOP}|[!?])[\"”']?$")


def is_whole(text: str) -> bool:
    return _END.search(text) is not None


class Rules:
    def __init__(self, brief: Brief, others: Sequence[str], beat: Beat | None = None, idea: str = "") -> None:
        """For one sentence, given the story's others. A bridge has no beat, but may have an idea to express."""
        self._brief, self._others = brief, others
        self._ideas = list(filter(None, (beat.note, *beat.stressed) if beat else [idea]))
        self._mention = beat.mention if beat else ()
        self._typed = " ".join([brief.place, brief.people, *self._mention, *self._ideas, *others])
        self._given = " ".join([self._typed, brief.occasion, *brief.captions])
        self._first, self._last = (bool(beat and beat.position in ("only", end)) for end in ("first", "last"))
        self.names = [name for name in self._mention if name != brief.occasion]
        for typed in (*self._ideas, *self._mention) if beat else ():  # a sheet may have capitals in every cell
            self.names += [word for word in re.findall(WORD, typed)[1:] if word.istitle()]
        wrong = _WRONG_VOICE[brief.voice]
        # One teller may say "we" where their own note does.
        self._wrong_voice = None if brief.voice == "I" and wrong.search(" ".join(self._ideas)) else wrong

    def faults(self, text: str) -> list[str]:
        """All the rules that a finished sentence breaks."""
        occasion = self._brief.occasion
        checks = {
            "breaks off": not re.search(r"[^\s.,][.!?][\"”']?$", text),
            "does not set the voice": self._first and not _OWN_VOICE[self._brief.voice].search(text),
            "leaves out a name": not all(names(name, text) for name in self.names),
            "leaves out the occasion": occasion in self._mention and not expresses(occasion, text),
            "leaves out an idea": not all(expresses(idea, text) for idea in self._ideas),
            "repeats a sentence": text in self._others,
        }
        return self.slips(text) + [fault for fault, found in checks.items() if found]

    def slips(self, text: str) -> list[str]:
        """The rules that a sentence breaks by what it says, however it goes on."""
        given = self._given
        checks = {
            "is two sentences": _SECOND_SENTENCE.search(text),
            "reads as a caption": _CAPTION_TALK.search(text),
            "opens again": not self._first and _OPENING.search(text),
            "ends too soon": not self._last and _ENDING.search(text),
            "is in another voice": self._wrong_voice and self._wrong_voice.search(text),
            "invents a name": any(n.lower() not in given.lower() for n in re.findall(r"(?<= )[A-Z]\w+", text)),
            "guesses a relationship": tact.guesses_a_relationship(text, given),
            "is tactless": tact.is_unfit(text, given) or (self._brief.solemn and tact.is_festive(text, self._typed)),
        }
        return [fault for fault, found in checks.items() if found]
