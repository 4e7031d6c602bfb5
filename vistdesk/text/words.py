"""Word-level facts about captions and sentences."""

import re
from functools import lru_cache

import snowballstemmer

MAX_THEMES = 20
JOINT = " - "
"""Stands between the things and relations of a link, as in "road - lead to - beach"."""

_FUNCTION_WORDS = frozenset(
    """about above across after again against all along also among and another any are around away back
    because been before behind being below beside between both but came can could did does down during each
    else even ever every few for from had has have her here hers him his how including inside into its just
    last like many might more most much near nearby next none nor not off once one only onto other others our
    ours out outside over own same several she should some something still such than that the their them then
    there these they this those three through too top toward towards two under until upon very was way went
    were what when where which while who whom whose will with without would you your four five six""".split()
)
_SMALL_WORDS = _FUNCTION_WORDS.union("a an as at by i in is it me my of on or to up".split())
_CAPTION_FILLER = frozenset(
    """appears background bottom called center color colour couple depicts different features foreground front
    group holding image items large left likely looks middle object objects person persons photo picture placed
    possibly reads right says see seems showing shown shows side sit sits sitting small stand standing stands
    text things type various view visible wearing written black white red blue green yellow brown gray grey
    pink purple""".split()
)
LIGHT_VERBS = frozenset("becom feel find get have keep look make put take want".split())
"""Stems."""
_SHORT_FORMS = "Mr Mrs Ms Dr St Ste Mt Ft Jr Sr Ave vs [A-Z]".split()
FULL_STOP = "".join(rf"(?<!\b{form})" for form in _SHORT_FORMS) + r"\."
"""A pattern for the stop that ends a sentence, and not the one in "St. Peter's" or "U.S. flag"."""
WORD = r"[^\s,.;:!?&()/\"“”]+"
r"""A pattern for a word in any script. `\w` would stop at a vowel sign, as in Hindi or Thai."""


def is_whole(text: str) -> bool:
    """Whether it ends as a sentence does."""
    return re.search(rf"[^\s.,](?:{FULL_STOP}|[!?])[\"”']?$", text) is not None


def tokens(text: str) -> list[str]:
    """Its words in lower case, with its commas and exclamation marks."""
    return re.findall(r"[^\s,.;:!?&()/\"“”'’]+|[,!]", text.lower())


def content_words(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W\d_]{3,}", text.lower()) if word not in _FUNCTION_WORDS]


@lru_cache(50_000)
def stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))  # a stemmer has state, so none is shared


def stems(text: str) -> list[str]:
    """The content words, cut so that the forms of a word are alike."""
    return [stem(word) for word in content_words(text)]


def naming_stems(text: str) -> frozenset[str]:
    """Those of all but the small words, so of "TV" and "red" too."""
    words = re.findall(WORD, re.sub(r"['’]s\b", "", text).lower())
    return frozenset(stem(word) for word in words if word not in _SMALL_WORDS)


def expresses(idea: str, sentence: str) -> bool:
    """Whether the sentence holds at least half of the idea's telling words, or all of one such as "looks up"."""
    if wanted := set(stems(idea)) - LIGHT_VERBS:
        return 2 * len(wanted & set(stems(sentence))) >= len(wanted)
    wanted, found = ({stem(word) for word in re.findall(r"\w+", text.lower())} - {"to"} for text in (idea, sentence))
    return wanted <= found


def themes_in(*descriptions: str) -> tuple[str, ...]:
    """The things and actions that descriptions of a photo name, each once, in order of mention."""
    themes: dict[str, str] = {}
    for word in content_words(" ".join(descriptions)):
        if word not in _CAPTION_FILLER:
            themes.setdefault(stem(word), word)
    return tuple(themes.values())[:MAX_THEMES]
