"""The writer, which also infers the commonsense: SmolLM3 with a trained adapter."""

from collections.abc import Callable, Sequence
from pathlib import Path

from vistdesk.inference.runtime.adapters import read_adapter
from vistdesk.inference.runtime.checkpoint import Checkpoint
from vistdesk.inference.runtime.decoding import Decoder, together
from vistdesk.inference.runtime.kernels import Kernel
from vistdesk.inference.runtime.llama import Llama
from vistdesk.inference.runtime.vocabulary import Vocabulary
from vistdesk.method.write.prompts import Draft, Request
from vistdesk.system.folders import trained_model
from vistdesk.text.meaning import Vectors


def language_vocabulary(folder: Path) -> Vocabulary:
    return Vocabulary(folder, "<|im_end|>", markup=False)


class AdapterWriter:
    def __init__(self, folder: Path, kernel: Kernel, interrupt: Callable[[], object] = lambda: None) -> None:
        checkpoint, adapter = Checkpoint(folder), read_adapter(trained_model("writer"))
        self.model = Llama(
            checkpoint.config, checkpoint.under("model"), checkpoint.under("model.embed_tokens"), kernel, adapter
        )
        self.vocabulary, self._interrupt = language_vocabulary(folder), interrupt
        self._decoder = Decoder(self.model, self.vocabulary)

    def forget(self) -> None:
        self._decoder.forget()

    def readings(self, answered: Sequence[tuple[str, str]]) -> list[Vectors]:
        return together(self.model, [self._decoder.readings(answered)], self._interrupt)[0]

    def complete(self, requests: Sequence[Request], seed: int = 0) -> list[list[Draft]]:
        return together(self.model, [self._decoder.complete(requests, seed)], self._interrupt)[0]
