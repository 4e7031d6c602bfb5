"""Have a large model write a whole chapter in one go, from the evidence, the path and, if it may, the photos.

It needs no critic. Its instructions are `instructions.txt`, the corpus guide in short.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from PIL.Image import Image

from vistdesk.method.protocols import Chat, Turn
from vistdesk.method.write import prompts
from vistdesk.method.write.answers import first_line, is_usable, numbered, usable
from vistdesk.method.write.prompts import Brief, Draft, Matter, Told, flat
from vistdesk.method.write.tasks import Line, Want
from vistdesk.story.limits import MAX_DETAIL, MAX_SENTENCE
from vistdesk.system.errors import VistdeskError
from vistdesk.system.folders import resource

_TOKENS_A_LINE = 90
_RETRY_DRAFTS = 3
_VOICES = {"we": '"we"', "I": '"I"', "they": 'the third person, without "I" or "we"'}
_TONES = {
    "warm": "warm, with one or two dry or fond remarks",
    "plain": "plain, as a diary is, without remarks",
    "playful": "playful, with a light joke in most sentences",
    "quiet": "quiet and respectful, for this was a solemn day",
}


class LargeWriter:
    def __init__(self, chat: Chat, *, may_see: bool) -> None:
        self._chat, self._may_see = chat, may_see

    def forget(self) -> None:
        """It keeps nothing between requests."""

    def ideas(self, brief: Brief, numbers: Sequence[int]) -> Sequence[tuple[Sequence[str], Sequence[str]]]:
        task = (
            "For each photo below, give three things that likely led to it and three that likely followed, in two to "
            "five words each, with no feelings. Use this form:\n"
            "7. to knead the clay, to wet the hands, to make a bowl; hands get muddy, the sides rise, to smooth the rim"
        )
        answers = self._lines(f"{_photos(brief)}\n{task}", dict.fromkeys(numbers, ""), 0)
        return [prompts.ideas_in(answers[number][0].rstrip(".")[:MAX_DETAIL]) for number in numbers]

    def sentences(
        self, brief: Brief, lines: Sequence[Line], pictures: Callable[[], Sequence[Image]]
    ) -> Iterator[Sequence[Draft]]:
        wants = {line.beat.number: line.want for line in lines if line.want}
        asked = {line.beat.number: "; ".join([*line.beat.cues, *_wishes(line.want)]) for line in lines if line.want}
        standing = "".join(f"{line.beat.number}. {flat(line.text)}\n" for line in lines if not line.want)
        shown = pictures() if self._may_see and self._chat.sees else ()
        question = _setting(brief, standing) + "Write one sentence for each photo below."
        question += " The photos are attached, in order, and outrank their captions." * bool(shown)
        yield from self._drafts(question, asked, wants, shown)

    def bridges(
        self, brief: Brief, told: Told, gaps: Sequence[tuple[Matter, Want]], others: Sequence[str]
    ) -> Sequence[Sequence[Draft]]:
        task = (
            "Write one extra sentence to go after each sentence numbered below. It tells what is given for it, in 7 to "
            '16 words, and says something that the story has not. Of things "also seen", tell the one most worth '
            "telling. The story must read well with or without it."
        )
        asked = {matter.after: "; ".join([str(matter), *_wishes(want)]) for matter, want in gaps}
        return self._drafts(_setting(brief, _told(told)) + task, asked, {matter.after: want for matter, want in gaps})

    def titles(self, brief: Brief, told: Told, seed: int) -> Sequence[Draft]:
        question = f"{_told(told)}\nGive this family story a title of two to five words. Answer with the title alone."
        answers = self._chat.answers([Turn("user", question)], 20, 2, seed)
        titles = usable(self._chat.name, [first_line(answer)[:MAX_DETAIL].rstrip(".") for answer in answers], 1)
        return [Draft(title, 0.0, len(title.split()) <= 8) for title in titles]

    def _drafts(
        self, question: str, asked: Mapping[int, str], wants: Mapping[int, Want], pictures: Sequence[Image] = ()
    ) -> list[list[Draft]]:
        count = _RETRY_DRAFTS if any(want.refused for want in wants.values()) else 1
        answers = self._lines(question, asked, sum(want.seed for want in wants.values()), count, pictures)
        return [[Draft(text[:MAX_SENTENCE], 0.0) for text in answers[number]] for number in asked]

    def _lines(
        self, question: str, asked: Mapping[int, str], seed: int, count: int = 1, pictures: Sequence[Image] = ()
    ) -> dict[int, list[str]]:
        """The answers for each number. Those that the model leaves out are asked for again, while that brings any."""
        found: dict[int, list[str]] = {}
        while missing := [number for number in asked if number not in found]:
            wanted = "".join(f"\n{n}. ({asked[n]})" if asked[n] else f"\n{n}." for n in missing)
            form = "Answer with one line for each of these numbers, starting with the number, and nothing else."
            turns = [Turn("user", f"{question}\n{wanted}\n\n{form}")]
            answers = self._chat.answers(turns, _TOKENS_A_LINE * len(missing), count, seed % 2**31, pictures)
            for answer in answers:
                for number, text in numbered(answer, missing).items():
                    if is_usable(text := re.sub(r"^\(.*?\):? ", "", text), 3):  # some repeat the cues
                        found.setdefault(number, []).append(text)
            if not found.keys() & missing:
                usable(self._chat.name, [*map(first_line, answers)], 3)
                raise VistdeskError(f"{self._chat.name} did not number its lines. Choose a larger model.")
        return found


def _wishes(want: Want | None) -> list[str]:
    banned, refused = (want.banned, want.refused) if want else ((), ())
    return [*(f"must not tell: {flat(idea)}" for idea in banned), *(f"not like: {flat(text)}" for text in refused)]


def _photos(brief: Brief) -> str:
    photos = "".join(f"{number}. {flat(str(shown))}\n" for number, shown in enumerate(brief.photos, 1))
    return f"The occasion, which may be a guess: {flat(brief.occasion)}\nThe photos:\n{photos}"


def _told(told: Told) -> str:
    return "".join(f"{beat.number}. {flat(sentence)}\n" for beat, sentence in told)


def _setting(brief: Brief, standing: str) -> str:
    earlier = f"The chapter before ended: {flat(brief.earlier)}\n" if brief.earlier else ""
    story = f"These sentences stand:\n{standing}" if standing else ""
    manner = f"Write as {_VOICES[brief.voice]}. The tone is {_TONES[brief.tone]}.\n"
    instructions = resource("instructions.txt").read_text(encoding="utf-8")
    return f"{instructions}\n{_photos(brief)}{earlier}{story}\n{manner}"
