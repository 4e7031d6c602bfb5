"""A captioner made of a model that was not trained for vistdesk, and is told what to do."""

from collections.abc import Sequence

from PIL.Image import Image

from vistdesk.method.protocols import Chat, Sight, Turn
from vistdesk.method.see import captions
from vistdesk.method.write.answers import first_sentence, usable, without_thoughts
from vistdesk.story.limits import MAX_DETAIL
from vistdesk.text.words import is_whole

_DESCRIBE = (
    "What is happening in this photo? Answer in one plain sentence, then name the main things in it in a second. "
    "Do not read out signs, and do not guess names or how people are related. The occasion may be: {}."
)


class PromptedCaptioner:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat

    def see(self, pictures: Sequence[Image], occasion: str) -> Sequence[Sight]:
        return [self._see(picture, occasion) for picture in pictures]

    def _see(self, picture: Image, occasion: str) -> Sight:
        answers = self._chat.answers([Turn("user", _DESCRIBE.format(occasion))], 60, pictures=[picture])
        (first,) = usable(self._chat.name, [first_sentence(answer)[: MAX_DETAIL - 1] for answer in answers], 2)
        rest = without_thoughts(answers[0]).partition(first)[2].rpartition(".")[0]
        return Sight((captions.tidied(first, finished=is_whole(first)),), captions.without_sign_text(rest))
