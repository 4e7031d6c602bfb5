"""The rules that a sentence must keep, however likely the writer finds it."""

import re
from collections.abc import Sequence

from vistdesk.story import tact
from vistdesk.story.prompts import Beat, Brief, Draft
from vistdesk.story.words import FULL_STOP, WORD, expresses, names

_CAPTION_TALK = re.compile(
    r"\b(group of (people|men|women|girls|boys)|in the (background|foreground)|(the|this) (photo|image|picture)"
    r"|(photo|picture) shows|(a|the|one) (man|woman|person)|two (men|women|people)|on the (left|right))\b",
    re.IGNORECASE,
)
_WRONG_VOICE = {
    "we": re.compile(r"\b(I|[Mm]y|me|mine|myself)\b"),
    "I": re.compile(r"\b([Ww]e|us|[Oo]urs?|ourselves)\b"),
    "they": re.compile(r"\b(I|[Mm]y|me|[Ww]e|us|[Oo]ur)\b"),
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


def faults(draft: Draft, brief: Brief, others: Sequence[str], beat: Beat | None = None) -> list[str]:
    """The rules that a sentence breaks, given the story's other sentences. A bridge has no beat."""
    text = draft.text
    asked = (beat.note, *beat.stressed) if beat else ()
    mention = beat.mention if beat else ()
    typed = " ".join([brief.place, brief.people, *mention, *asked, *others])
    given = " ".join([typed, brief.occasion, *brief.captions])
    first, last = (bool(beat and beat.position in ("only", end)) for end in ("first", "last"))
    proper = [word for each in (*asked, *mention) for word in re.findall(WORD, each)[1:] if word.istitle()]
    checks = {
        "breaks off": not (draft.finished and re.search(r"[^\s.,][.!?][\"”']?$", text)),
        "is two sentences": _SECOND_SENTENCE.search(text),
        "reads as a caption": _CAPTION_TALK.search(text),
        "opens again": not first and _OPENING.search(text),
        "ends too soon": not last and _ENDING.search(text),
        "is in another voice": _leaves_the_voice(text, brief, " ".join(asked), first=first),
        "invents a name": any(n.lower() not in given.lower() for n in re.findall(r"(?<= )[A-Z]\w+", text)),
        "guesses a relationship": tact.guesses_a_relationship(text, given),
        "is tactless": tact.is_unfit(text, given) or (brief.solemn and tact.is_festive(text, typed)),
        "leaves out a name": not all(names(name, text) for name in (*mention, *proper) if name != brief.occasion),
        "leaves out the occasion": brief.occasion in mention and not expresses(brief.occasion, text),
        "leaves out an idea": not all(expresses(idea, text) for idea in asked),
        "repeats a sentence": text in others,
    }
    return [fault for fault, found in checks.items() if found]


def _leaves_the_voice(text: str, brief: Brief, asked: str, *, first: bool) -> bool:
    """The first sentence must also set the voice. A teller who has named their company may say "we"."""
    if first and not _OWN_VOICE[brief.voice].search(text):
        return True
    wrong = _WRONG_VOICE[brief.voice]
    return bool(wrong.search(text)) and not (brief.voice == "I" and (brief.people or wrong.search(asked)))
