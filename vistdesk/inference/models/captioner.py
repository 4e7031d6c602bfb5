"""See a photo with SmolVLM: encode it once, ask what it shows, and then ask whether each word of that is true."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import torch
from PIL.Image import Image

from vistdesk.inference.models.remembering import content, remembering
from vistdesk.inference.runtime.checkpoint import Checkpoint
from vistdesk.inference.runtime.decoding import Decoder, Request, Result, Work, together
from vistdesk.inference.runtime.kernels import Kernel
from vistdesk.inference.runtime.llama import Llama
from vistdesk.inference.runtime.vision import VisionEncoder
from vistdesk.inference.runtime.vocabulary import Vocabulary
from vistdesk.method.protocols import Sight
from vistdesk.method.see import captions
from vistdesk.method.write.prompts import Draft
from vistdesk.text.words import content_words, themes_in

_CAPTIONS = ("What is happening in this photo? Answer in one sentence.", "Provide a short caption for this photo.")
"""The first is right more often. The second is there for when it falls into listing what stands where."""
# The model cannot give a list when asked for one, but after these words it names one thing after another.
_CONTENTS, _CONTENTS_OPENING = "Describe this image briefly.", " In this image we can see"
_CHECK = 'Answer yes or no. Does this photo show "{}"?'
_OCCASION = "Answer yes or no. Was this photo taken at a {}?"
_ENCODINGS_KEPT, _DECODERS_KEPT = 200, 5
_MAX_TOKENS = 26
_TELLING = 3
"""A caption with fewer themes gives the writer little to tell."""


class SmolVlmCaptioner:
    def __init__(self, folder: Path, kernel: Kernel, interrupt: Callable[[], object] = lambda: None) -> None:
        checkpoint = Checkpoint(folder)
        config = checkpoint.config
        self.text = Llama(
            config["text_config"], checkpoint.under("model.text_model"), checkpoint.under("lm_head"), kernel
        )
        self._vision, self._interrupt = VisionEncoder(checkpoint, kernel), interrupt
        self._tokenizer = Vocabulary(folder, "<end_of_utterance>", markup=True)
        self._image_token = config["image_token_id"]
        self._encodings = remembering(lambda pictures: [*map(self._vision.encode, pictures)], content, _ENCODINGS_KEPT)
        self._decoders = remembering(lambda pictures: [self.shown([p]) for p in pictures], content, _DECODERS_KEPT)

    def see(self, pictures: Sequence[Image]) -> Sequence[Sight]:
        return self._ask(pictures, self._see)

    def occasion_odds(self, pictures: Sequence[Image], occasions: Sequence[str]) -> Sequence[Sequence[float]]:
        prompts = [prompt(_OCCASION.format(each.replace("<", ""))) for each in occasions]
        return self._ask(pictures, lambda decoder: decoder.odds(prompts, " Yes", " No"))

    def shown(self, pictures: Sequence[Image]) -> Decoder:
        """A decoder that sees these pictures, in prompts that `prompt` made for as many."""
        self._interrupt()
        features = torch.cat(self._encodings(pictures))

        def embed(tokens: torch.Tensor) -> torch.Tensor:
            return self.text.embed(tokens).masked_scatter((tokens == self._image_token)[..., None], features)

        return Decoder(self.text, self._tokenizer, embed)

    def _ask(self, pictures: Sequence[Image], question: Callable[[Decoder], Work[Result]]) -> list[Result]:
        """Two files may hold one picture, whose decoder can do one thing at a time.

        It is interrupted only between encodings, which are kept, so that a click on Generate throws no work away.
        """
        decoders = self._decoders(pictures)
        distinct = list(dict.fromkeys(decoders))
        answers = together(self.text, [*map(question, distinct)])
        return [answers[distinct.index(decoder)] for decoder in decoders]

    def _see(self, decoder: Decoder) -> Work[Sight]:
        prompts = [*map(prompt, _CAPTIONS), prompt(_CONTENTS) + _CONTENTS_OPENING]
        *answers, contents = (
            draft for (draft,) in (yield from decoder.complete([Request(p, _MAX_TOKENS) for p in prompts]))
        )
        said = (*map(_tidied, answers), _listed(contents))
        words = list(dict.fromkeys(word for text in said for word in themes_in(text)))
        odds = yield from decoder.odds([prompt(_CHECK.format(word)) for word in words], " Yes", " No")
        return sight_from(answers, contents, dict(zip(words, odds, strict=True)))


def prompt(question: str, pictures: int = 1) -> str:
    """In SmolVLM's chat template, for pictures that are not split into tiles."""
    picture = f"<fake_token_around_image><global-img>{'<image>' * 64}<fake_token_around_image>"
    return f"<|im_start|>User:{picture * pictures}{question}<end_of_utterance>\nAssistant:"


def sight_from(answers: Sequence[Draft], contents: Draft, belief: Mapping[str, float]) -> Sight:
    """The first caption with no word that the photo denies. `belief` has the log-odds that it shows a word."""
    drafts = [*answers, contents]
    texts = [captions.confirmed_part(_tidied(draft), belief) for draft in drafts]

    def flaws(i: int) -> tuple[bool, bool, int, bool]:
        lists = drafts[i] is contents or drafts[i].text.startswith("In this ")
        denied = sum(belief.get(word, 0) < -1 for word in content_words(texts[i]))
        return len(texts[i].split()) < captions.SHORTEST, lists, denied, len(themes_in(texts[i])) < _TELLING

    caption = texts[min(range(len(texts)), key=flaws)]
    themes = themes_in(caption, *(text for i, text in enumerate(texts[:-1]) if not flaws(i)[0]), _listed(contents))
    return Sight(caption, tuple(theme for theme in themes if belief.get(theme, 0) >= 0))


def _tidied(answer: Draft) -> str:
    return captions.tidied(answer.text, finished=answer.finished)


def _listed(contents: Draft) -> str:
    """An answer that was cut off may end in half a word."""
    return captions.without_sign_text(contents.text if contents.finished else contents.text.rpartition(" ")[0])
