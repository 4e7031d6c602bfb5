"""Turn text into a model's tokens, and back."""

from collections.abc import Sequence
from pathlib import Path

from tokenizers import Tokenizer

from vistdesk.system.heap import trim_heap


class Vocabulary:
    def __init__(self, folder: Path, end: str, *, markup: bool) -> None:
        """`end` is the token that ends an answer. Without `markup`, text that spells a special token stays text."""
        self._tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
        trim_heap()
        self._tokenizer.encode_special_tokens = not markup
        self._tokenizer.no_padding()
        self.end = self._tokenizer.token_to_id(end)

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(tokens))
