"""A captioner and a writer made of a model that was not trained for vistdesk, and is told what to do."""

from collections.abc import Sequence

from PIL.Image import Image

from vistdesk.method.protocols import Chat, Sight
from vistdesk.method.see import captions
from vistdesk.method.write import instructions
from vistdesk.method.write.answers import first_line, first_sentence, is_usable, without_thoughts
from vistdesk.method.write.instructions import Turn
from vistdesk.method.write.prompts import Beat, Brief, Cost, Draft, Told
from vistdesk.method.write.rules import is_whole
from vistdesk.story.limits import MAX_DETAIL, MAX_SENTENCE
from vistdesk.system.errors import VistdeskError
from vistdesk.text.words import themes_in

_DRAFTS = 4
_SCORE = -1.0
"""Not every server gives log-probabilities, so the critic alone chooses among the drafts."""


class PromptedCaptioner:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat

    def see(self, pictures: Sequence[Image]) -> Sequence[Sight]:
        return [self._see(picture) for picture in pictures]

    def occasion_odds(self, pictures: Sequence[Image], occasions: Sequence[str]) -> Sequence[Sequence[float]]:
        return []

    def _see(self, picture: Image) -> Sight:
        answers = self._chat.answers([Turn("user", instructions.DESCRIBE)], 60, pictures=[picture])
        (first,) = _usable(self._chat, [first_sentence(answer)[: MAX_DETAIL - 1] for answer in answers], 2)
        caption = captions.tidied(first, finished=is_whole(first))
        rest = without_thoughts(answers[0]).partition(first)[2].rpartition(".")[0]
        return Sight(caption, themes_in(caption, captions.without_sign_text(rest)))


class PromptedWriter:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat

    def forget(self) -> None:
        """It keeps nothing between requests."""

    def occasions(self, captions: Sequence[str]) -> Sequence[Draft]:
        answers = map(first_line, self._chat.answers(instructions.for_occasion(captions), 8))
        return [Draft(answer.rstrip(".").lower(), _SCORE) for answer in answers if _is_short(answer, 5)]

    def sentences(self, brief: Brief, told: Told, beat: Beat, successor: str, cost: Cost, seed: int) -> Sequence[Draft]:
        room = 45 + len(" ".join([*beat.mention, beat.note]))
        return self._sentences(instructions.for_sentence(brief, told, beat, successor), room, seed)

    def bridges(self, gaps: Sequence[tuple[Brief, Told, str, Cost]], seed: int) -> Sequence[Sequence[Draft]]:
        return [self._sentences(instructions.for_bridge(brief, told, idea), 40, seed) for brief, told, idea, _ in gaps]

    def titles(self, brief: Brief, told: Told, seed: int) -> Sequence[Draft]:
        answers = self._chat.answers(instructions.for_title(brief, told), 16, _DRAFTS, seed)
        titles = _usable(self._chat, [first_line(answer)[:MAX_DETAIL].rstrip(".") for answer in answers], 1)
        return [Draft(title, _SCORE, _is_short(title, 8)) for title in titles]

    def _sentences(self, turns: Sequence[Turn], max_tokens: int, seed: int) -> list[Draft]:
        answers = self._chat.answers(turns, max_tokens, _DRAFTS, seed)
        texts = _usable(self._chat, [first_sentence(answer)[:MAX_SENTENCE] for answer in answers], 3)
        return [Draft(text, _SCORE, is_whole(text)) for text in texts]


def _is_short(text: str, most_words: int) -> bool:
    return is_usable(text, 1) and len(text.split()) <= most_words and len(text) <= 10 * most_words


def _usable(chat: Chat, texts: Sequence[str], fewest_words: int) -> list[str]:
    if usable := [text for text in texts if is_usable(text, fewest_words)]:
        return usable
    said = next((f"nonsense or a refusal ({text[:60]!r})" for text in texts if text), "nothing")
    raise VistdeskError(f"{chat.name} answered {said}. Choose a model that follows instructions promptly.")
