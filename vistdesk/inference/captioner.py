"""See a photo with SmolVLM: encode it once, ask what it shows, and then ask whether each word of that is true."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from PIL.Image import Image, Resampling
from transformers import AutoModelForImageTextToText, AutoProcessor

from vistdesk.inference.decoding import Decoder, Request
from vistdesk.inference.llama import Llama
from vistdesk.inference.protocols import Sight
from vistdesk.inference.remembering import by_content
from vistdesk.story import captions
from vistdesk.story.prompts import Draft
from vistdesk.story.words import content_words, themes_in

_CAPTIONS = ("What is happening in this photo? Answer in one sentence.", "Provide a short caption for this photo.")
"""The first is right more often. The second is there for when it falls into listing what stands where."""
# The model cannot give a list when asked for one, but after these words it names one thing after another.
_CONTENTS, _CONTENTS_OPENING = "Describe this image briefly.", " In this image we can see"
_CHECK = 'Answer yes or no. Does this photo show "{}"?'
_OCCASION = "Answer yes or no. Was this photo taken at a {}?"
_ENCODINGS_KEPT = 200
_MAX_TOKENS = 26
_TELLING = 3
"""A caption with fewer themes gives the writer little to tell."""


class SmolVlmCaptioner:
    def __init__(self, folder: Path, device: torch.device, dtype: torch.dtype) -> None:
        self._processor: Any = AutoProcessor.from_pretrained(folder)
        model: Any = AutoModelForImageTextToText.from_pretrained(folder)
        self._text = Llama(model.model.text_model, model.lm_head, device, dtype)
        self._vision = model.model
        del self._vision.text_model
        self._vision.to(device, dtype)
        self._encoding = by_content(self._encoded, _ENCODINGS_KEPT)

    def see(self, picture: Image) -> Sight:
        decoder = self.shown([picture])
        prompts = [*map(self.prompt, _CAPTIONS), self.prompt(_CONTENTS) + _CONTENTS_OPENING]
        *answers, contents = (draft for (draft,) in decoder.complete([Request(p, _MAX_TOKENS) for p in prompts]))
        said = (*map(_tidied, answers), _listed(contents))
        words = list(dict.fromkeys(word for text in said for word in themes_in(text)))
        odds = decoder.odds([self.prompt(_CHECK.format(word)) for word in words], " Yes", " No")
        return sight_from(answers, contents, dict(zip(words, odds, strict=True)))

    def occasion_odds(self, picture: Image, occasions: Sequence[str]) -> Sequence[float]:
        return self.shown([picture]).odds([self.prompt(_OCCASION.format(each)) for each in occasions], " Yes", " No")

    def shown(self, pictures: Sequence[Image]) -> Decoder:
        """A decoder that sees these pictures, in prompts that `prompt` made for as many."""
        features = torch.cat([self._encoding(picture) for picture in pictures])

        def embed(tokens: torch.Tensor) -> torch.Tensor:
            places = tokens == self._vision.config.image_token_id
            return self._text.embed(tokens).masked_scatter(places[..., None], features)

        return Decoder(self._text, self._processor.tokenizer, embed)

    def prompt(self, question: str, pictures: int = 1) -> str:
        processor = self._processor
        content = [*[{"type": "image"}] * pictures, {"type": "text", "text": question}]
        chat = processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
        return str(
            chat.replace(processor.image_token, processor.replace_image_token({"rows": [[0]], "cols": [[0]]}, 0))
        )

    @torch.inference_mode()
    def _encoded(self, picture: Image) -> Any:
        side = self._vision.config.vision_config.image_size
        # The processor would reach the same square by way of 2,048 pixels.
        inputs = self._processor.image_processor(
            [[picture.resize((side, side), Resampling.LANCZOS)]],
            do_resize=False,
            do_image_splitting=False,
            return_tensors="pt",
        )
        return self._vision.get_image_features(inputs["pixel_values"].to(self._vision.device)).pooler_output[0]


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
