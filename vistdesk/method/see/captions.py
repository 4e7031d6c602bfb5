"""Make a caption fit to write from: whole, and without sign text, clutter or what the photo does not show."""

import re
from collections.abc import Mapping
from statistics import fmean

from vistdesk.text.words import FULL_STOP, content_words

SHORTEST = 4
"""In words. A shorter answer tends to be the text of a sign."""

_QUOTED = r"""(?:["“][^"”]*(?:["”]|$)|'[^']*(?:'|$))"""
_CAPITALS = r"[A-Z0-9][\w'’&-]*(?:,? (?:(?:of|the|to|and) )*[A-Z0-9][\w'’&-]*)*"
_SIGN_TEXT = re.compile(
    rf",? (?:(?:that|which) (?:says?|reads?)|saying|reading|labell?ed|titled|called|named"
    r"|with the (?:words?|text|name|letters))"
    rf",?:? (?:{_QUOTED}(?: and {_QUOTED})*|{_CAPITALS})(?: written)?(?: on (?:it|its \w+|them)\b)?"
    r"|,? (?:that|which) (?:says?|reads?) [^.]*| with (?:(?! with )[^.])* written on (?:it|them)"
    rf"|(?: for| of)? [\"“][^\"”]*[\"”]"
)
_PREAMBLE = re.compile(r"^(in )?(this|the) (image|picture|photo),? (we can see|I can see|shows)? ?", re.IGNORECASE)
_ASIDE = re.compile(r"(?:,? and (?:there|they|another|one of|the \w+ (?:is|are))|,? while|, one of) ")
_DETAIL = re.compile(r",? with ")
_ENOUGH_WORDS = {_ASIDE: 6, _DETAIL: 12}
_WHERE_IN_FRAME = re.compile(
    r" (?:in the (?:back|fore)ground|(?:in|at|on|from) the \w+ of the (?:image|photo|picture|frame))"
)
_GUESSED_PLACE = re.compile(
    r"(?<=\w) (?:of|in) [A-Z][a-z]+(?:,? [A-Z][a-z]+)*(?=[.,]|$| [a-z])(?! (?:costume|dress|outfit))"
)
_STRANGERS = {
    "woman": "mother mom grandmother grandma wife girlfriend",
    "man": "father dad grandfather grandpa husband boyfriend",
    "girl": "daughter granddaughter sister",
    "boy": "son grandson brother",
}
_KIN = re.compile(
    rf"\b(?:([Hh]is|[Hh]er|[Tt]heir) )?({'|'.join(' '.join(_STRANGERS.values()).split())})(s)?"
    r"(?= (?:is|are|and|with|in|on|at|\w+ing|\w+s)\b|[,.]|$)"  # and not "a mother duck"
)
_JOINT = re.compile(
    r",? (?:(?:covered|filled|dressed|surrounded) )?"
    r"(?:in front of|next to|and|with|while|in|on|at|near|behind|under|by|that|down(?= an? | the ))(?= )|,(?= )"
)


def tidied(answer: str, *, finished: bool = True) -> str:
    text = _GUESSED_PLACE.sub("", _PREAMBLE.sub("", without_sign_text(answer)))
    text = _KIN.sub(lambda kin: ("a " if kin[1] and not kin[3] else "") + _strangers(kin[2], bool(kin[3])), text)
    text = main_clause(text if finished else _whole_part(text)).rstrip(" .,")
    return text[:1].upper() + text[1:] + "."


def without_sign_text(caption: str) -> str:
    """Drop what a caption quotes from signs, which a small captioner often misreads."""
    return _SIGN_TEXT.sub("", caption)


def main_clause(caption: str) -> str:
    """A caption without the clutter that a captioner adds once it has named the subject."""
    caption = re.split(rf"{FULL_STOP} ", caption)[0]
    for clutter, enough in _ENOUGH_WORDS.items():
        starts = (found.start() for found in clutter.finditer(caption))
        caption = caption[: next((start for start in starts if len(caption[:start].split()) >= enough), None)]
    return _WHERE_IN_FRAME.sub("", caption)


def confirmed_part(caption: str, belief: Mapping[str, float]) -> str:
    """A caption up to the first phrase whose words the photo denies. `belief` has the log-odds that it shows a word."""
    joints = [joint.start() for joint in _JOINT.finditer(caption)]
    for start, end in zip(joints, [*joints[1:], len(caption)], strict=False):
        odds = [belief[word] for word in content_words(caption[start:end]) if word in belief]
        if odds and fmean(odds) < 0 and len(caption[:start].split()) >= SHORTEST:
            return re.sub(" (?:is|are)$", "", caption[:start]) + "."
    return caption


def _strangers(kin: str, several: bool) -> str:
    """No photo shows how people are related."""
    word = next(word for word, kinds in _STRANGERS.items() if kin in kinds.split())
    return (word.replace("man", "men") if word.endswith("man") else word + "s") if several else word


def _whole_part(cut_off: str) -> str:
    """Its whole sentences or, failing that, phrases or words."""
    if sentences := re.match(rf"(.*){FULL_STOP} ", cut_off):
        return sentences[1]
    joints = [joint.start() for joint in _JOINT.finditer(cut_off)]
    return cut_off[: joints[-1]] if joints else cut_off.rpartition(" ")[0]
