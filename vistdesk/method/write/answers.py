"""Find what was asked for in a chat model's answer, among its thoughts, pleasantries and formatting."""

import re
from collections.abc import Sequence

from vistdesk.system.errors import VistdeskError
from vistdesk.text.words import FULL_STOP

_THOUGHTS = re.compile(r"\A.*[<\[]/think\w*[>\]]|[<\[]think\w*[>\]].*", re.DOTALL | re.IGNORECASE)
_MARKUP = re.compile(r"</?answer>|<\|\w+\|>|```\w*|[*`]|(?<!\w)_|_(?!\w)|\(\d+ words\)")
_SYMBOLS = re.compile(r"[\U0001f000-\U0001faff\u2600-\u27bf][\ufe0f\u200d]*|[\x00-\x1f\x7f-\x9f]")
_PREAMBLE = re.compile(
    r"^(?:[#>•-]+ ?|\d+[.)] |(?:sure|certainly|okay|ok|of course|absolutely)[!.] ?|(?:sure|okay|ok), "
    r"|how about (?=[\"“])"
    r"|here(?:['’]s| is| are) (?:it|\w+ (?:\w+ )?(?:sentence|title|description|caption|option)s?)\b[^:.!]*(?:[:.!] ?|$)"
    r"|(?:sentence|story|bridge|title|occasion|answer|option|caption|description|what is happening)(?: \d)?: ?)+",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"""^(?:["“]([^"“”]*)["”]?|['‘](.*)['’])[.?]?$""")
_REFUSAL = re.compile(
    r"^(I['’]m sorry|I am sorry|Sorry,|As an AI"
    r"|I (can['’]t|cannot|am unable to|don['’]t|do not) (see|view|help|assist))"
)
_NUMBERED = re.compile(r"^[^\w\n]*(?:photo |sentence )?(\d{1,2})\**[.):]\**\s*(.+)", re.IGNORECASE | re.MULTILINE)
_SENTENCE = re.compile(rf".*?({FULL_STOP}|[!?])[\"”']?(?= [A-Z\"“])")


def without_thoughts(answer: str) -> str:
    """A chat template may have supplied the opening tag, and a long thought may lack the closing one."""
    return _THOUGHTS.sub("", answer)


def first_line(answer: str) -> str:
    """The first that says something. A heading counts only if there is no other."""
    lines = sorted(without_thoughts(answer).splitlines(), key=lambda line: line.startswith("#"))
    return next((line for line in map(_bare, lines) if any(map(str.isalnum, line)) and not line.endswith(":")), "")


def first_sentence(answer: str) -> str:
    line = first_line(answer)
    return found[0] if (found := _SENTENCE.match(line)) else line


def is_usable(text: str, fewest_words: int) -> bool:
    """Whether it is mostly letters, in so many different words, and no refusal."""
    words = text.split()
    return (
        len(set(words)) >= max(fewest_words, len(words) / 2)
        and sum(map(str.isalnum, text)) > 0.55 * len(text)
        and not _REFUSAL.match(text)
    )


def usable(model: str, texts: Sequence[str], fewest_words: int) -> list[str]:
    """Those that are, or else an error that says what the model answered."""
    if found := [text for text in texts if is_usable(text, fewest_words)]:
        return found
    said = next((f"nonsense or a refusal ({text[:60]!r})" for text in texts if text), "nothing")
    raise VistdeskError(f"{model} answered {said}. Choose a model that follows instructions promptly.")


def numbered(answer: str, wanted: Sequence[int]) -> dict[int, str]:
    """The lines that begin with these numbers. A single one need not have its number, and some models count anew."""
    lines = [(int(number), _bare(text)) for number, text in _NUMBERED.findall(without_thoughts(answer))]
    if [number for number, _ in lines] == [*range(1, len(wanted) + 1)] and len(lines) < max(wanted):
        return {number: text for number, (_, text) in zip(wanted, lines, strict=True)}
    found = {number: text for number, text in reversed(lines) if number in wanted}
    return found or ({wanted[0]: first_line(answer)} if len(wanted) == 1 and len(lines) < 2 else {})


def _bare(line: str) -> str:
    plain = " ".join(_MARKUP.sub("", _SYMBOLS.sub(" ", line)).split())
    return _QUOTED.sub(r"\1\2", _PREAMBLE.sub("", plain))
