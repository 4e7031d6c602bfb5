"""See a photo with SmolVLM: encode it once, and ask in three ways what it shows."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from PIL.Image import Image

from vistdesk.inference.models.cache import content, remembering
from vistdesk.inference.runtime.checkpoint import Checkpoint
from vistdesk.inference.runtime.decoding import Decoder, together
from vistdesk.inference.runtime.kernels import Kernel
from vistdesk.inference.runtime.llama import Llama
from vistdesk.inference.runtime.vision import VisionEncoder
from vistdesk.inference.runtime.vocabulary import Vocabulary
from vistdesk.method.protocols import Sight
from vistdesk.method.see import captions
from vistdesk.method.see.lexicon import with_article
from vistdesk.method.write.prompts import Draft, Request

_PLAIN = "What is happening in this photo? Answer in one sentence."
_KNOWING = " At {},"
"""An opening for the answer, which mends some of the worst mistakes and makes others. In the question it does less."""
# The model cannot give a list when asked for one, but after these words it names one thing after another.
_CONTENTS, _CONTENTS_OPENING = "Describe this image briefly.", " In this image we can see"
_KEPT = 200
_MAX_TOKENS = 26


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
        self._encodings = remembering(lambda pictures: [*map(self._encode, pictures)], content, _KEPT)

    def see(self, pictures: Sequence[Image], occasion: str) -> Sequence[Sight]:
        """It is interrupted only between encodings, which are kept, so that a click on Generate throws no work away."""
        knowing = _KNOWING.format(with_article(occasion.replace("<", "")))
        prompts = [prompt(_PLAIN), prompt(_PLAIN) + knowing, prompt(_CONTENTS) + _CONTENTS_OPENING]
        requests = [Request(each, _MAX_TOKENS) for each in prompts]
        answers = together(self.text, [self._shown(picture).complete(requests) for picture in pictures])
        return [Sight((_tidied(plain), _tidied(known)), _listed(rest)) for (plain,), (known,), (rest,) in answers]

    def _encode(self, picture: Image) -> torch.Tensor:
        self._interrupt()
        return self._vision.encode(picture)

    def _shown(self, picture: Image) -> Decoder:
        (features,) = self._encodings([picture])

        def embed(tokens: torch.Tensor) -> torch.Tensor:
            return self.text.embed(tokens).masked_scatter((tokens == self._image_token)[..., None], features)

        return Decoder(self.text, self._tokenizer, embed)


def prompt(question: str) -> str:
    """In SmolVLM's chat template, for a picture that is not split into tiles."""
    picture = f"<fake_token_around_image><global-img>{'<image>' * 64}<fake_token_around_image>"
    return f"<|im_start|>User:{picture}{question}<end_of_utterance>\nAssistant:"


def _tidied(answer: Draft) -> str:
    return captions.tidied(answer.text, finished=answer.finished)


def _listed(contents: Draft) -> str:
    """An answer that was cut off may end in half a word."""
    return captions.without_sign_text(contents.text if contents.finished else contents.text.rpartition(" ")[0])
