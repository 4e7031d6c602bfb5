"""Run a Llama decoder stack, which SmolLM3 and SmolVLM's text model both are, in few operations.

On a CPU, transformers' own forward pass spends as long between its matrix products as in them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import torch
from torch.nn.functional import normalize, scaled_dot_product_attention, silu

from vistdesk.inference.runtime.adapters import Adapter, adapted
from vistdesk.inference.runtime.chains import Product
from vistdesk.inference.runtime.checkpoint import Checkpoint
from vistdesk.inference.runtime.kernels import Kernel, Norm

_SPARE_PLACES = 256
_WORDS_AT_ONCE = 2**14
"""The head is made in parts, since the whole of it in float32 would take a gigabyte."""


class Memory:
    """The keys and values of every token so far, in the order given."""

    cache: torch.Tensor | None = None

    def keep(self, places: Sequence[int]) -> None:
        """Move these tokens to the front, to be the only old ones."""
        still = next((i for i, place in enumerate(places) if place != i), len(places))
        if self.cache is not None:
            index = torch.tensor(places[still:], device=self.cache.device, dtype=torch.long)
            self.cache[:, :, still : len(places)] = self.cache.index_select(2, index)


@dataclass(frozen=True)
class Pass:
    """New tokens for one memory."""

    vectors: torch.Tensor
    positions: torch.Tensor
    visible: torch.Tensor
    """A row for each new token, and a column for each token, old or new."""
    memory: Memory


class _Layer:
    def __init__(
        self, body: Checkpoint, index: int, adapter: Adapter, kernel: Kernel, width: int, epsilon: float
    ) -> None:
        """Each head is `width` wide."""

        def weight(name: str) -> torch.Tensor:
            matrix = adapted(body[f"{name}.weight"], adapter, name)
            if name.endswith(("q_proj", "k_proj")):  # what turns together lies together, as a complex number
                return matrix.view(-1, 2, width // 2, matrix.shape[1]).transpose(1, 2).reshape(matrix.shape)
            return matrix

        def fused(block: str, parts: str, norm: str = "") -> Product:
            """Linear layers that read the same input."""
            names = [f"layers.{index}.{block}.{part}_proj" for part in parts.split()]
            own = kernel if block == "mlp" else replace(kernel, weight_bits=8)  # attention has few weights to save on
            after = Norm(body[f"layers.{index}.{norm}_layernorm.weight"], None, epsilon) if norm else None
            return own.linear(names[0], lambda: torch.cat([*map(weight, names)]), after=after)

        self.qkv, self.out = fused("self_attn", "q k v", "input"), fused("self_attn", "o")
        self.gate_up, self.down = fused("mlp", "gate up", "post_attention"), fused("mlp", "down")


class Llama:
    def __init__(
        self, config: Any, body: Checkpoint, head: Checkpoint, kernel: Kernel, adapter: Adapter | None = None
    ) -> None:
        """`head` is the layer that gives the logits."""
        self.device, self._dtype = kernel.device, kernel.dtype
        self._heads, self._kv_heads = config["num_attention_heads"], config["num_key_value_heads"]
        self._width = width = config.get("head_dim") or config["hidden_size"] // self._heads
        theta = config.get("rope_parameters", config)["rope_theta"]  # transformers 5 moved it
        self._frequencies = kernel.placed(theta ** -(torch.arange(0, width, 2) / width))
        count = config["num_hidden_layers"]
        self._turns = config.get("no_rope_layers") or [1] * count  # despite its name, 1 is a layer with RoPE
        self._embeddings = body.mapped("embed_tokens.weight")
        if kernel.device.type != "cpu":
            self._embeddings = kernel.placed(self._embeddings, kernel.dtype)

        def words(first: int) -> Product:
            return replace(kernel, weight_bits=8).linear(
                f"head.{first}",
                lambda: head.mapped("weight")[first : first + _WORDS_AT_ONCE].float(),
                after=Norm(body["norm.weight"], None, config["rms_norm_eps"]),
            )

        def layer(index: int) -> _Layer:
            return _Layer(body, index, adapter or {}, kernel, width, config["rms_norm_eps"])

        self._words = kernel.built(words, range(0, len(self._embeddings), _WORDS_AT_ONCE))
        self._layers = kernel.built(layer, range(count))

    def embed(self, tokens: torch.Tensor) -> torch.Tensor:
        return self._embeddings[tokens].float()

    def logits(self, states: torch.Tensor) -> torch.Tensor:
        return torch.cat([words(states[:, 0].contiguous()) for words in self._words], 1)

    def run(self, passes: Sequence[Pass]) -> list[torch.Tensor]:
        """For each pass's new tokens, their last states and, beside those, their states halfway up the stack."""
        heads, kv_heads = self._heads, self._kv_heads
        ends = list(accumulate(len(one.vectors) for one in passes))
        spans = [slice(end - len(one.vectors), end) for one, end in zip(passes, ends, strict=True)]
        attentions = [self._attention(one) for one in passes]
        vectors = torch.cat([one.vectors for one in passes])
        angles = torch.cat([one.positions for one in passes])[:, None, None] * self._frequencies
        turns = torch.complex(angles.cos(), angles.sin())
        for index, layer in enumerate(self._layers):
            if index == len(self._layers) // 2:
                halfway = normalize(vectors)
            qkv = layer.qkv(vectors).view(len(vectors), -1, self._width)
            if self._turns[index]:
                qkv.view(torch.complex64)[:, : heads + kv_heads].mul_(turns)
            qkv = qkv.to(self._dtype)
            if len(passes) == 1:
                mixed = attentions[0](index, qkv)
            else:
                mixed = torch.cat([attend(index, qkv[span]) for attend, span in zip(attentions, spans, strict=True)])
            vectors += layer.out(mixed.float())
            gate, up = layer.gate_up(vectors).chunk(2, 1)
            vectors += layer.down(silu(gate).mul_(up))
        states = torch.stack([vectors, halfway], 1)
        return [states[span] for span in spans]

    def _attention(self, one: Pass) -> Callable[[int, torch.Tensor], torch.Tensor]:
        """A function of a layer's number and the pass's heads in it, which remembers their keys and values."""
        heads, kv_heads, count = self._heads, self._kv_heads, len(one.vectors)
        cache = self._cache_for(one)
        new = cache[:, :, -count:].transpose(1, 2).unbind()
        keys, values = (half.unsqueeze(1).unbind() for half in cache.chunk(2, 1))
        # The query heads that share a key head go in as extra rows, so no key is copied.
        bias = torch.where(one.visible, 0.0, -torch.inf).to(self._dtype).repeat_interleave(heads // kv_heads, 0)

        def attend(index: int, qkv: torch.Tensor) -> torch.Tensor:
            queries, others = qkv.split_with_sizes([heads, 2 * kv_heads], 1)
            new[index].copy_(others)
            queries = queries.view(count, kv_heads, -1).transpose(0, 1).reshape(1, kv_heads, -1, self._width)
            mixed = scaled_dot_product_attention(queries, keys[index], values[index], bias)
            return mixed.reshape(kv_heads, count, -1).transpose(0, 1).reshape(count, -1)

        return attend

    def _cache_for(self, one: Pass) -> torch.Tensor:
        old, total = one.memory.cache, one.visible.shape[1]
        cache = old
        if cache is None or total > cache.shape[2]:
            shape = len(self._layers), 2 * self._kv_heads, total + _SPARE_PLACES, self._width
            cache = one.memory.cache = torch.empty(shape, dtype=self._dtype, device=self.device)
            if old is not None:
                cache[:, :, : old.shape[2]] = old
        return cache[:, :, :total]
