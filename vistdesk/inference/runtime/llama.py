"""Run a Llama decoder stack, which SmolLM2 and SmolVLM's text model both are, in few operations.

On a CPU, transformers' own forward pass spends as long between its matrix products as in them. Here the norms' gains
are part of the weights, and the vectors stay `spread` from the first layer to the last, which no norm can tell.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention, silu

from vistdesk.inference.runtime.adapters import Adapter
from vistdesk.inference.runtime.checkpoint import Checkpoint
from vistdesk.inference.runtime.int8 import BLOCK, HADAMARD, spread, spread_columns
from vistdesk.inference.runtime.kernels import Kernel, Product, Weight, bounded, units

_SPARE_PLACES = 256
_Change = Callable[[torch.Tensor], torch.Tensor]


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
    detour: bool = False
    """Whether the second adapter takes the place of the first."""


class _Projection:
    """Linear layers that read the same input, as one product.

    The first adapter is merged in and costs nothing. The second is a detour, which also takes the first out again.
    """

    def __init__(
        self,
        body: Checkpoint,
        names: Sequence[str],
        adapters: Sequence[Adapter],
        kernel: Kernel,
        gain: torch.Tensor | None,
        outputs: _Change,
    ) -> None:
        """With the `gain` of a norm, it reads `units`, and otherwise rows that are `bounded`."""

        def reading(name: str, weight: Weight) -> Product:
            if gain is None:
                return kernel.product(name, lambda: spread(weight()))
            return kernel.product_of_units(name, lambda: spread(weight().mul_(gain)), len(gain))

        def merged() -> torch.Tensor:
            weight = torch.cat([body[f"{name}.weight"] for name in names])
            return outputs(weight.addmm_(ups(0), downs(0)) if adapters else weight)

        def downs(adapter: int) -> torch.Tensor:
            return torch.cat([adapters[adapter][name][0] for name in names])

        def ups(adapter: int) -> Any:
            return torch.block_diag(*(adapters[adapter][name][1] for name in names))  # type: ignore[no-untyped-call]

        self._product = reading(names[0], merged)
        if adapters:
            self._down = reading(f"{names[0]}.down", lambda: torch.cat([downs(1), downs(0)]))
            self._up = kernel.product(f"{names[0]}.up", lambda: outputs(torch.cat([ups(1), -ups(0)], dim=1)))

    def __call__(self, rows: torch.Tensor, detours: Sequence[slice]) -> torch.Tensor:
        product = self._product(rows)
        for span in detours:
            narrow, scale = bounded(self._down(rows[span]))
            product[span].addcmul_(self._up(narrow), scale)
        return product


class _Layer:
    def __init__(self, body: Checkpoint, index: int, adapters: Sequence[Adapter], kernel: Kernel, turned: int) -> None:
        """The first `turned` heads are the queries and keys."""

        def fused(block: str, parts: str, norm: str, outputs: _Change) -> _Projection:
            names = [f"layers.{index}.{block}.{part}_proj" for part in parts.split()]
            gain = body[f"layers.{index}.{norm}_layernorm.weight"] if norm else None
            return _Projection(body, names, adapters, kernel, gain, outputs)

        def heads(weight: torch.Tensor) -> torch.Tensor:
            """What turns together lies together, as a complex number. The values come out spread."""
            paired = weight[: turned * BLOCK].view(turned, 2, BLOCK // 2, -1).transpose(1, 2)
            return torch.cat([paired.flatten(0, 2), spread_columns(weight[turned * BLOCK :])])

        self.qkv, self.out = fused("self_attn", "q k v", "input", heads), fused("self_attn", "o", "", spread_columns)
        self.gate_up = fused("mlp", "gate up", "post_attention", lambda weight: weight)
        self.down = fused("mlp", "down", "", spread_columns)


class Llama:
    def __init__(
        self, config: Any, body: Checkpoint, head: Weight, kernel: Kernel, adapters: Sequence[Adapter] = ()
    ) -> None:
        """Each attention head must be one BLOCK wide. `adapters` are none or two."""
        self.device, self._dtype = kernel.device, kernel.dtype
        self._heads, self._kv_heads = config["num_attention_heads"], config["num_key_value_heads"]
        self._least = kernel.placed(torch.tensor(config["rms_norm_eps"] * config["hidden_size"]).sqrt())
        self._frequencies = kernel.placed(config["rope_theta"] ** -(torch.arange(0, BLOCK, 2) / BLOCK))
        self._hadamard = kernel.placed(HADAMARD)
        self.logits = kernel.product_of_units(
            "head", lambda: spread(head().mul_(body["norm.weight"])), config["hidden_size"]
        )
        self._embeddings = body.read("embed_tokens.weight", _storage(kernel)).to(kernel.device)
        with ThreadPoolExecutor(kernel.builders) as threads:
            self._layers = list(
                threads.map(
                    lambda i: _Layer(body, i, adapters, kernel, self._heads + self._kv_heads),
                    range(config["num_hidden_layers"]),
                )
            )

    def embed(self, tokens: torch.Tensor) -> torch.Tensor:
        return self._embeddings[tokens].float()

    def run(self, passes: Sequence[Pass]) -> list[torch.Tensor]:
        """The last states of each pass's new tokens, which `logits` reads."""
        heads, kv_heads = self._heads, self._kv_heads
        ends = list(accumulate(len(one.vectors) for one in passes))
        spans = [slice(end - len(one.vectors), end) for one, end in zip(passes, ends, strict=True)]
        detours = [span for one, span in zip(passes, spans, strict=True) if one.detour]
        detours = [slice(None)] if len(detours) == len(passes) else detours
        attentions = [self._attention(one) for one in passes]
        vectors = spread(torch.cat([one.vectors for one in passes]), self._hadamard)
        angles = torch.cat([one.positions for one in passes])[:, None, None] * self._frequencies
        turns = torch.complex(angles.cos(), angles.sin())
        for index, layer in enumerate(self._layers):
            qkv = layer.qkv(units(vectors, self._least), detours).view(len(vectors), -1, BLOCK)
            qkv.view(torch.complex64)[:, : heads + kv_heads].mul_(turns)
            qkv = qkv.to(self._dtype)
            if len(passes) == 1:
                mixed = attentions[0](index, qkv)
            else:
                mixed = torch.cat([attend(index, qkv[span]) for attend, span in zip(attentions, spans, strict=True)])
            rows, scale = bounded(mixed.float())
            vectors.addcmul_(layer.out(rows, detours), scale)
            gate, up = layer.gate_up(units(vectors, self._least), detours).chunk(2, 1)
            rows, scale = bounded(spread(silu(gate).mul_(up), self._hadamard))
            vectors.addcmul_(layer.down(rows, detours), scale)
        states = units(vectors, self._least)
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
            queries = queries.view(count, kv_heads, -1).transpose(0, 1).reshape(1, kv_heads, -1, BLOCK)
            mixed = scaled_dot_product_attention(queries, keys[index], values[index], bias)
            return mixed.reshape(kv_heads, count, -1).transpose(0, 1).reshape(count, -1)

        return attend

    def _cache_for(self, one: Pass) -> torch.Tensor:
        old, total = one.memory.cache, one.visible.shape[1]
        cache = old
        if cache is None or total > cache.shape[2]:
            shape = len(self._layers), 2 * self._kv_heads, total + _SPARE_PLACES, BLOCK
            cache = one.memory.cache = torch.empty(shape, dtype=self._dtype, device=self.device)
            if old is not None:
                cache[:, :, : old.shape[2]] = old
        return cache[:, :, :total]


def _storage(kernel: Kernel) -> torch.dtype:
    """The embeddings were published in bfloat16, which only a CPU is sure to hold."""
    return torch.bfloat16 if kernel.device.type == "cpu" else kernel.dtype
