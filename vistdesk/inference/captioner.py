"""See a photo with SmolVLM: encode it once, then ask for its caption and its contents together."""

from pathlib import Path
from typing import Any

import torch
from PIL.Image import Image, Resampling
from transformers import AutoModelForImageTextToText, AutoProcessor

from vistdesk.inference.decoding import Decoder, Request
from vistdesk.inference.llama import Llama
from vistdesk.inference.protocols import Sight
from vistdesk.story.choosing import Draft
from vistdesk.story.words import main_clause, themes_in, whole_part, without_sign_text

_CAPTION = "Provide a short caption for this photo."
# The model cannot give a list when asked for one, but after these words it names one thing after another.
_CONTENTS, _CONTENTS_OPENING = "Describe this image briefly.", " In this image we can see"
_MAX_TOKENS = 32
_SHORTEST_CAPTION = 4
"""In words. A shorter answer tends to be the text of a sign."""


class SmolVlmCaptioner:
    def __init__(self, folder: Path, device: torch.device, dtype: torch.dtype) -> None:
        self._processor: Any = AutoProcessor.from_pretrained(folder)
        model: Any = AutoModelForImageTextToText.from_pretrained(folder)
        self._text = Llama(model.model.text_model, model.lm_head, device, dtype)
        self._vision = model.model
        del self._vision.text_model
        self._vision.to(device, dtype)

    @torch.inference_mode()
    def see(self, picture: Image) -> Sight:
        vision, processor = self._vision, self._processor
        side = vision.config.vision_config.image_size
        # The processor would reach the same square by way of 2,048 pixels.
        inputs = processor.image_processor(
            [[picture.resize((side, side), Resampling.LANCZOS)]],
            do_resize=False,
            do_image_splitting=False,
            return_tensors="pt",
        )
        features = vision.get_image_features(inputs["pixel_values"].to(vision.device)).pooler_output[0]

        def embed(tokens: torch.Tensor) -> torch.Tensor:
            return self._text.embed(tokens).masked_scatter(
                (tokens == vision.config.image_token_id)[..., None], features
            )

        image = processor.replace_image_token({"rows": [[0]], "cols": [[0]]}, 0)

        def ask(question: str, opening: str = "") -> Request:
            content = [{"type": "image"}, {"type": "text", "text": question}]
            chat = processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
            return Request(chat.replace(processor.image_token, image) + opening, _MAX_TOKENS)

        decoder = Decoder(self._text, processor.tokenizer, embed)
        (caption,), (contents,) = decoder.complete([ask(_CAPTION), ask(_CONTENTS, _CONTENTS_OPENING)])
        return sight_from(caption, contents)


def sight_from(caption: Draft, contents: Draft) -> Sight:
    text = _tidied(caption)
    if len(text.split()) < _SHORTEST_CAPTION and contents.text:
        text = _tidied(contents)
    # An answer that was cut off may end in half a word.
    listed = contents.text if contents.finished else contents.text.rpartition(" ")[0]
    return Sight(main_clause(text).rstrip(".") + ".", themes_in(text, listed))


def _tidied(answer: Draft) -> str:
    text = without_sign_text(answer.text)
    if not answer.finished:
        text = whole_part(text)
    text = text.rstrip(" .,")
    return text[:1].upper() + text[1:] + "."
