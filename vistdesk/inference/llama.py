"""Run a Llama decoder stack, which SmolLM2 and SmolVLM's text model both are, in few operations.

On a CPU, transformers' own forward pass spends as long between its matrix products as in them.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import torch
from torch.nn.functional import pad, rms_norm, scaled_dot_product_attention, silu

from vistdesk.inference.adapters import Adapter
from vistdesk.inference.kernels import product_with

_SPARE_PLACES = 512


class Memory:
    """The keys and values of every token so far, in the order given."""

    cache: torch.Tensor | None = None

    def keep(self, places: Sequence[int]) -> None:
        """Move these tokens to the front, to be the only old ones."""
        if self.cache is not None:
            index = torch.tensor(places, device=self.cache.device, dtype=torch.long)
            self.cache[:, :, :, : len(places)] = self.cache.index_select(3, index)


@dataclass(frozen=True)
class Pass:
    """New tokens for one memory."""

    vectors: torch.Tensor
    positions: torch.Tensor
    visible: torch.Tensor
    """A row for each new token, and a column for each token, old or new."""
    memory: Memory
    detour: bool = False
    """Whether the second adapter takes the place of the first."""


class _Projection:
    """Linear layers that read the same input, as one product.

    The first adapter is merged in and costs nothing. The second is a detour, which also takes the first out again.
    """

    def __init__(
        self, body: Any, names: Sequence[str], adapters: Sequence[Adapter], device: torch.device, dtype: torch.dtype
    ) -> None:
        weight = torch.cat([body.get_submodule(name).weight for name in names]).float()
        if adapters:
            (down, up), (other_down, other_up) = (
                (torch.cat([each[name][0] for name in names]), torch.block_diag(*(each[name][1] for name in names)))  # type: ignore[no-untyped-call]
                for each in adapters
            )
            weight.addmm_(up, down)
            self._down = torch.cat([other_down, down]).T.contiguous().to(device, dtype)
            self._up = torch.cat([other_up, -up], dim=1).T.contiguous().to(device, dtype)
        self._product = product_with(weight, device, dtype)

    def __call__(self, rows: torch.Tensor, detours: Sequence[slice]) -> torch.Tensor:
        product = self._product(rows)
        for span in detours:
            product[span].addmm_(rows[span] @ self._down, self._up)
        return product


class _Layer:
    def __init__(
        self, body: Any, index: int, adapters: Sequence[Adapter], device: torch.device, dtype: torch.dtype
    ) -> None:
        def fused(block: str, *parts: str) -> _Projection:
            return _Projection(body, [f"layers.{index}.{block}.{part}_proj" for part in parts], adapters, device, dtype)

        self.qkv, self.out = fused("self_attn", "q", "k", "v"), fused("self_attn", "o")
        self.gate_up, self.down = fused("mlp", "gate", "up"), fused("mlp", "down")
        self.first_norm = body.layers[index].input_layernorm.weight.to(device, dtype, copy=True)
        self.second_norm = body.layers[index].post_attention_layernorm.weight.to(device, dtype, copy=True)


class Llama:
    def __init__(
        self, body: Any, head: Any, device: torch.device, dtype: torch.dtype, adapters: Sequence[Adapter] = ()
    ) -> None:
        """Copy the weights of transformers' `LlamaModel` and its output layer. `adapters` are none or two."""
        config = body.requires_grad_(False).config
        self.device = device
        self._dtype, self._epsilon = dtype, config.rms_norm_eps
        self._heads, self._kv_heads, self._width = (
            config.num_attention_heads,
            config.num_key_value_heads,
            config.head_dim,
        )
        self._embeddings = body.embed_tokens.weight.to(device, copy=True)
        self._frequencies = body.rotary_emb.inv_freq.to(device, torch.float32)
        with ThreadPoolExecutor(min(torch.get_num_threads(), 4)) as threads:  # packing a matrix uses one core
            self._layers = list(
                threads.map(lambda i: _Layer(body, i, adapters, device, dtype), range(len(body.layers)))
            )
        self._norm = body.norm.weight.to(device, dtype, copy=True)
        self.logits = product_with(head.weight.detach().clone(), device, dtype)

    def embed(self, tokens: torch.Tensor) -> torch.Tensor:
        vectors: torch.Tensor = self._embeddings[tokens].to(self._dtype)
        return vectors

    def run(self, passes: Sequence[Pass]) -> list[torch.Tensor]:
        """The last states of each pass's new tokens."""
        heads, kv_heads, width = self._heads, self._kv_heads, self._width
        ends = list(accumulate(len(one.vectors) for one in passes))
        spans = [slice(end - len(one.vectors), end) for one, end in zip(passes, ends, strict=True)]
        detours = [span for one, span in zip(passes, spans, strict=True) if one.detour]
        caches = [self._cache_for(one) for one in passes]
        # The query heads that share a key head go in as extra rows, so no key is copied.
        biases = [
            torch.where(one.visible, 0.0, -torch.inf).to(self._dtype).repeat(heads // kv_heads, 1) for one in passes
        ]
        vectors = torch.cat([one.vectors for one in passes])
        angles = torch.cat([one.positions for one in passes])[:, None] * self._frequencies
        cos = angles.cos().repeat(1, 2).to(self._dtype)
        sin = torch.cat([-angles.sin(), angles.sin()], dim=1).to(self._dtype)
        shape, mixed = vectors.shape[1:], vectors.new_empty(len(vectors), heads, width)
        for index, layer in enumerate(self._layers):
            qkv = layer.qkv(rms_norm(vectors, shape, layer.first_norm, self._epsilon), detours)
            qkv = qkv.view(len(vectors), -1, width).transpose(0, 1).contiguous()
            turned = qkv[: heads + kv_heads]
            torch.addcmul(turned * cos, turned.roll(width // 2, -1), sin, out=turned)
            for span, cache, bias in zip(spans, caches, biases, strict=True):
                cache[index, 0, :, span.start - span.stop :] = qkv[heads:, span]
                keys, values = cache[index].chunk(2, 1)
                attended = scaled_dot_product_attention(
                    qkv[:heads, span].reshape(1, kv_heads, -1, width), keys, values, bias
                )
                mixed[span] = attended.reshape(heads, -1, width).transpose(0, 1)
            vectors += layer.out(mixed.flatten(1), detours)
            gate, up = layer.gate_up(rms_norm(vectors, shape, layer.second_norm, self._epsilon), detours).chunk(2, 1)
            vectors += layer.down(silu(gate) * up, detours)
        states = rms_norm(vectors, shape, self._norm, self._epsilon)
        return [states[span] for span in spans]

    def _cache_for(self, one: Pass) -> torch.Tensor:
        memory, total = one.memory, one.visible.shape[1]
        if memory.cache is None:
            memory.cache = one.vectors.new_empty(len(self._layers), 1, 2 * self._kv_heads, 0, self._width)
        if total > memory.cache.shape[3]:
            memory.cache = pad(memory.cache, (0, 0, 0, total + _SPARE_PLACES - memory.cache.shape[3]))
        return memory.cache[:, :, :, :total]
