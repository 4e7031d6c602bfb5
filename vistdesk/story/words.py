"""Word-level facts about captions and sentences."""

import re

MAX_THEMES = 20

_FUNCTION_WORDS = frozenset(
    """about above across after again against all along also among and another any are around away back
    because been before behind being below beside between both but came can could did does down during each
    else even ever every few for from had has have her here hers him his how including inside into its just
    last like many might more most much near nearby next none nor not off once one only onto other others our
    ours out outside over own same several she should some something still such than that the their them then
    there these they this those three through too top toward towards two under until upon very was way went
    were what when where which while who whom whose will with without would you your four five six""".split()
)
_CAPTION_FILLER = frozenset(
    """appears background bottom called center color colour couple depicts features foreground front group
    holding image items large left likely looks middle object objects person persons photo picture placed
    possibly reads right says see seems showing shown shows side sit sits sitting small stand standing stands
    text things type various view visible wearing written black white red blue green yellow brown gray grey
    pink purple""".split()
)
_LIGHT_VERBS = frozenset("beco feel find get hav keep look mak put tak want".split())
_QUOTED = r"""(?:["“][^"”]*(?:["”]|$)|'[^']*(?:'|$))"""
_CAPITALS = r"[A-Z0-9][\w'’&-]*(?: (?:(?:of|the|to|and) )*[A-Z0-9][\w'’&-]*)*"
_SIGN_TEXT = re.compile(
    rf",? (?:(?:that|which) (?:says?|reads?)|saying|reading|labell?ed|titled|with the (?:words?|text|name|letters))"
    rf",?:? (?:{_QUOTED}(?: and {_QUOTED})*|{_CAPITALS})(?: written)?(?: on (?:it|its \w+|them)\b)?"
)
_SHORT_FORMS = "Mr Mrs Ms Dr St Ste Mt Ft Jr Sr Ave vs [A-Z]".split()
FULL_STOP = "".join(rf"(?<!\b{form})" for form in _SHORT_FORMS) + r"\."
"""A pattern for the stop that ends a sentence, and not the one in "St. Peter's" or "U.S. flag"."""
_ASIDE = re.compile(rf"(?:,? and (?:there|they|another|the \w+ (?:is|are))|,? (?:with|while)|, one of|{FULL_STOP}) ")
_ENOUGH_WORDS = 7
_WHERE_IN_FRAME = re.compile(
    r" (?:in the (?:back|fore)ground|(?:in|at|on|from) the \w+ of the (?:image|photo|picture|frame))"
)


def content_words(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W\d_]{3,}", text.lower()) if word not in _FUNCTION_WORDS]


def stems(text: str) -> list[str]:
    """The content words, cut so that most forms of a word are alike."""
    return [word.removesuffix("s")[:4] for word in content_words(text)]


def expresses(idea: str, sentence: str) -> bool:
    """Whether the sentence holds at least half of the idea's telling words, or all of one such as "looks up"."""
    if wanted := set(map(_root, content_words(idea))) - _LIGHT_VERBS:
        return 2 * len(wanted & set(map(_root, content_words(sentence)))) >= len(wanted)
    wanted, found = ({_root(word) for word in re.findall(r"\w+", text.lower())} - {"to"} for text in (idea, sentence))
    return wanted <= found


def _root(word: str) -> str:
    return re.sub(r"(?<=...)(ing|ed|es|e|s|y)$", "", word)[:4]


def whole_part(cut_off: str) -> str:
    """Its whole sentences or, failing that, clauses or words."""
    sentences = re.match(rf"(.*){FULL_STOP} ", cut_off)
    return sentences[1] if sentences else cut_off.rpartition(", ")[0] or cut_off.rpartition(" ")[0]


def main_clause(caption: str) -> str:
    """A caption without the clutter that a captioner adds once it has named the subject."""
    for aside in _ASIDE.finditer(caption):
        if len(caption[: aside.start()].split()) >= _ENOUGH_WORDS:
            caption = caption[: aside.start()]
            break
    return _WHERE_IN_FRAME.sub("", caption)


def themes_in(*descriptions: str) -> tuple[str, ...]:
    """The things and actions that descriptions of a photo name, each once, in order of mention."""
    themes: dict[str, str] = {}
    for word in content_words(" ".join(map(without_sign_text, descriptions))):
        if word not in _CAPTION_FILLER:
            themes.setdefault(word.removesuffix("s"), word)
    return tuple(themes.values())[:MAX_THEMES]


def without_sign_text(caption: str) -> str:
    """Drop what a caption quotes from signs, which a small captioner often misreads."""
    return _SIGN_TEXT.sub("", caption)


def names(given: str, sentence: str) -> bool:
    """Whether the sentence holds every proper name in `given` or, if it has none, its last word."""
    words = re.findall(r"\w+", given)
    wanted = [word for word in words if word[0].isupper()] or words[-1:]
    return bool(wanted) and all(name in sentence for name in wanted)
