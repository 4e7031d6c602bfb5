"""Turn text into what the search index holds, a query into what it is asked, and a hit into a snippet.

SQLite's own tokenizer keeps the accents of ø, ł and Greek, and takes a run of Chinese for one word.
"""

import re
import unicodedata
from dataclasses import dataclass

from vistdesk.story.value import Story

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]\u3099?\u309a?|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f])+")
_PLAIN = str.maketrans(
    dict(zip("øłđðħŧı", "olddhti", strict=True))
    | {"æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys(map(chr, range(0x300, 0x370)))
)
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
        *(settings.people, settings.place, settings.occasion),
        *(text for moment in moments for text in (moment.note, moment.caption.text, moment.photo.place)),
    ]
    return "\n".join(dict.fromkeys(filter(None, lines)))


def terms(text: str) -> list[str]:
    return [term for word in _WORD.findall(unicodedata.normalize("NFC", text)) if (term := _folded(word))]


def match_expression(query: str) -> str:
    """Every word of the query, as a prefix. Quoted, none can be an operator."""
    return " ".join('"{}"*'.format(term.replace('"', '""')) for term in dict.fromkeys(terms(query)))


def story_number(query: str) -> int | None:
    number = re.fullmatch(r"\s*#?([0-9]{1,18})\s*", query)
    return int(number[1]) if number else None


def marked(text: str, query: str) -> Marked:
    wanted = tuple(terms(query))
    return Marked(text, tuple(word.span() for word in _WORD.finditer(text) if _folded(word[0]).startswith(wanted)))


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


def _folded(word: str) -> str:
    return "".join(unicodedata.normalize("NFKD", word).casefold().translate(_PLAIN).split())
