"""Turn text into what the search index holds, a query into what it is asked, and a hit into a snippet.

SQLite's own tokenizer keeps the accents of ø, ł and Greek, takes a run of Chinese for one word, and drops emoji.
"""

import unicodedata
from dataclasses import dataclass

import regex

from vistdesk.story.value import Story

_LETTER = r"[\p{L}\p{N}]"
_UNSPACED = rf"[{_LETTER}&&[\p{{Han}}\p{{Hiragana}}\p{{Katakana}}ー\p{{Line_Break=SA}}]]"
_SPACED = rf"[{_LETTER}--{_UNSPACED}]"
_SYMBOL = r"\p{Regional_Indicator}{2}|[[\p{So}\p{Sc}\p{Extended_Pictographic}]--\p{ASCII}]"
_WORD = regex.compile(rf"(?V1)(?P<run>(?:{_UNSPACED}\p{{M}}*)+)|(?:{_SPACED}\p{{M}}*)+|{_SYMBOL}")
"""A run of a script that has no spaces, a word with its vowel signs, a flag or another symbol."""
_OPTIONAL = regex.compile(
    r"(?V1)[\u0300-\u036f\u0640\u0670\u064b-\u065f\p{Me}[\p{M}&&[\p{Hebrew}\p{Arabic}]]"
    r"[\p{Default_Ignorable_Code_Point}--\u200b]]"
)
"""What people leave out as they type: accents, the vowel points of Arabic and Hebrew, and what is invisible."""
_PLAIN = str.maketrans(dict(zip("øłđðħŧıٱ", "olddhtiا", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"})
_REACH = 12
"""A word may begin anywhere in a run without spaces, so the index has this many characters from each place on."""
_LEAD = 14
"""Characters of a snippet before its first hit."""


@dataclass(frozen=True)
class Marked:
    text: str
    hits: tuple[tuple[int, int], ...] = ()
    """Where each word that the query found starts and ends."""


def words_of(story: Story) -> str:
    """All that can be searched for besides the title, a line for each piece."""
    moments, settings = story.moments, story.settings
    lines = [
        *(moment.sentence.text for moment in moments),
        *(moment.bridge.sentence.text for moment in moments if moment.bridge),
        *(chapter.heading.text for chapter in story.chapters),
        *(settings.people, settings.place, settings.occasion, settings.about),
        *(text for moment in moments for text in (moment.note, moment.caption.text, moment.photo.place)),
    ]
    return "\n".join(dict.fromkeys(filter(None, lines)))


def indexed(title: str, words: str) -> str:
    """The terms of a story, each once."""
    terms: list[str] = []
    for word in _WORD.finditer(_folded(f"{title}\n{words}")):
        terms += _stretches(word[0], len(word[0])) if word["run"] else [word[0]]
    return " ".join(dict.fromkeys(terms))


def match_expression(query: str) -> str:
    """Every word of the query, as a prefix. Quoted, none can be an operator, and none has a quote or a separator."""
    terms: list[str] = []
    for word in _WORD.finditer(_folded(query)):
        terms += _stretches(word[0], max(len(word[0]) - _REACH, 0) + 1) if word["run"] else [word[0]]
    return " ".join(f'"{term}"*' for term in dict.fromkeys(terms))


def story_number(query: str) -> int | None:
    number = regex.fullmatch(r"\s*#?([0-9]{1,18})\s*", query)
    return int(number[1]) if number else None


def marked(text: str, query: str) -> Marked:
    wanted = tuple(word[0] for word in _WORD.finditer(_folded(query)))
    if not any(map(_folded(text).__contains__, wanted)):
        return Marked(text)
    characters = [(_folded(character[0]), character.span()) for character in regex.finditer(r"\X", text)]
    sources = [span for folded, span in characters for _ in folded]
    found: list[tuple[int, int]] = []
    for word in _WORD.finditer("".join(folded for folded, _ in characters)):
        if word["run"]:
            parts = (part for term in wanted for part in regex.finditer(regex.escape(term), word[0]))
            found += [(word.start() + part.start(), word.start() + part.end()) for part in parts]
        elif word[0].startswith(wanted):
            found.append(word.span())
    hits: list[tuple[int, int]] = []
    for start, end in sorted((sources[start][0], sources[end - 1][1]) for start, end in found):
        if hits and start < hits[-1][1]:
            start, end = hits[-1][0], max(end, hits.pop()[1])
        hits.append((start, end))
    return Marked(text, tuple(hits))


def snippet(words: str, query: str) -> Marked:
    """The first line with a hit, from just before it."""
    for line in words.splitlines():
        if hits := marked(line, query).hits:
            start = hits[0][0]
            if start > _LEAD:
                space = line.find(" ", start - _LEAD, start)
                line = "…" + line[start if space < 0 else space + 1 :]
            return marked(line, query)
    return Marked("")


def _folded(text: str) -> str:
    """Before it is cut into words, since one character may stand for several: ⑴ for (1)."""
    plain = _OPTIONAL.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", plain.translate(_PLAIN))


def _stretches(run: str, count: int) -> list[str]:
    return [run[start : start + _REACH] for start in range(count)]
