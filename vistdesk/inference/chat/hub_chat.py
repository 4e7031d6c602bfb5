"""Ask any model that transformers can run."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from PIL.Image import Image
from transformers import (
    MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING,
    PROCESSOR_MAPPING,
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForImageTextToText,
    AutoModelForSeq2SeqLM,
    AutoProcessor,
    AutoTokenizer,
    Idefics3Processor,
)
from transformers.video_processing_utils import VideoProcessorMixin

from vistdesk.inference.chat.other_models import WEIGHTS_ONLY
from vistdesk.inference.hub.weights import weights_source
from vistdesk.inference.runtime.kernels import Kernel
from vistdesk.method.protocols import Turn
from vistdesk.system.errors import VistdeskError


class HubChat:
    def __init__(
        self, source: str, kernel: Kernel, interrupt: Callable[[], object], *, must_see: bool, local_files_only: bool
    ) -> None:
        self.name, self._interrupt = f"The model {source}", interrupt
        options = {"local_files_only": local_files_only, "trust_remote_code": False}
        config = AutoConfig.from_pretrained(source, **options)
        self._is_seq2seq = config.is_encoder_decoder
        self._reader: Any = None
        if type(config) in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING:
            self._reader = _processor(source, config, **options)
        self.sees = sees = bool(hasattr(self._reader, "image_processor") and self._reader.chat_template)
        if must_see and not sees:
            raise VistdeskError(f"{self.name} cannot be asked about a photo. Choose one that chats about pictures.")
        if not sees:
            self._reader = AutoTokenizer.from_pretrained(source, **options)
        if sees and kernel.device.type == "cpu":  # a photo in 17 tiles would take minutes
            self._reader.image_processor.do_image_splitting = False
        kind = (
            AutoModelForImageTextToText if sees else AutoModelForSeq2SeqLM if self._is_seq2seq else AutoModelForCausalLM
        )
        self._model: Any = kind.from_pretrained(weights_source(source), dtype=kernel.dtype, **WEIGHTS_ONLY, **options)
        self._model.to(kernel.device)
        self._tokenizer = self._reader.tokenizer if sees else self._reader

    @torch.inference_mode()
    def answers(
        self, turns: Sequence[Turn], max_tokens: int, count: int = 1, seed: int = 0, pictures: Sequence[Image] = ()
    ) -> list[str]:
        inputs = self._inputs([Turn(turn.role, self._plain(turn.text)) for turn in turns], pictures)
        length = inputs["input_ids"].shape[1]
        if length + max_tokens > getattr(self._model.config.get_text_config(), "max_position_embeddings", torch.inf):
            raise VistdeskError(f"{self.name} cannot read a prompt of {length:,} tokens. Choose another.")
        sampling = {"temperature": 0.8, "top_p": 0.9, "num_return_sequences": count} if count > 1 else {}
        start = 0 if self._is_seq2seq else length

        def stop(tokens: torch.Tensor, scores: object, **_: object) -> torch.Tensor:
            self._interrupt()
            return torch.zeros(len(tokens), dtype=torch.bool, device=tokens.device)

        torch.manual_seed(seed)
        tokens = self._model.generate(
            **inputs.to(self._model.device),
            max_new_tokens=max_tokens,
            num_beams=1,
            do_sample=count > 1,
            stopping_criteria=[stop],
            **sampling,
        )
        return list(self._tokenizer.batch_decode(tokens[:, start:], skip_special_tokens=True))

    def _inputs(self, turns: Sequence[Turn], pictures: Sequence[Image]) -> Any:
        if not self._reader.chat_template:
            return self._reader("\n".join(turn.text for turn in turns) + "\n", return_tensors="pt")
        messages: list[Any] = [{"role": turn.role, "content": turn.text} for turn in turns]
        if self.sees:  # its template reads only lists of parts
            for message in messages:
                message["content"] = [{"type": "text", "text": message["content"]}]
            messages[-1]["content"][:0] = [{"type": "image", "image": picture} for picture in pictures]
        thinking = {"enable_thinking": False} if "enable_thinking" in str(self._reader.chat_template) else {}
        return self._reader.apply_chat_template(
            messages, add_generation_prompt=True, tokenize=True, return_dict=True, return_tensors="pt", **thinking
        )

    def _plain(self, text: str) -> str:
        """A user's text may spell a special token, and must stay text."""
        for token in self._tokenizer.added_tokens_decoder.values():
            text = text.replace(token.content, " ".join(token.content)) if token.special else text
        return text


def _processor(source: str, config: Any, **options: object) -> Any:
    """With a blank in place of its part for videos, which is the only one that needs torchvision."""
    if config.model_type == "smolvlm":  # its own adds only videos to this, and needs num2words for them
        return Idefics3Processor.from_pretrained(source, **options)
    usual: Any = PROCESSOR_MAPPING.get(type(config), None)
    if not (hasattr(usual, "get_attributes") and "video_processor" in usual.get_attributes()):
        return AutoProcessor.from_pretrained(source, **options)

    class WithoutVideos(usual):  # type: ignore[misc]
        def check_argument_for_proper_class(self, name: str, part: object) -> object:
            return None if name == "video_processor" else super().check_argument_for_proper_class(name, part)

    return WithoutVideos.from_pretrained(source, video_processor=VideoProcessorMixin(), **options)
