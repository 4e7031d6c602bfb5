"""Run a Llama decoder stack, which SmolLM2 and SmolVLM's text model both are, in few operations.

On a CPU, transformers' own forward pass spends as long between its matrix products as in them.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch
from torch.nn.functional import rms_norm, scaled_dot_product_attention, silu

from vistdesk.inference.adapters import Adapter
from vistdesk.inference.kernels import product_with

_SPARE_PLACES = 512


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

    def __call__(self, rows: torch.Tensor, detour: bool) -> torch.Tensor:
        product = self._product(rows)
        return product.addmm_(rows @ self._down, self._up) if detour else product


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
    """Keeps the keys and values of every token that it is given, in the order given."""

    def __init__(
        self, body: Any, head: Any, device: torch.device, dtype: torch.dtype, adapters: Sequence[Adapter] = ()
    ) -> None:
        """Copy the weights of transformers' `LlamaModel` and its output layer. `adapters` are none or two."""
        config = body.requires_grad_(False).config
        self.device, self.detour = device, False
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
        self._cache = torch.empty(len(self._layers), 1, 2 * self._kv_heads, 0, self._width, device=device, dtype=dtype)

    def embed(self, tokens: torch.Tensor) -> torch.Tensor:
        vectors: torch.Tensor = self._embeddings[tokens].to(self._dtype)
        return vectors

    def run(self, vectors: torch.Tensor, positions: torch.Tensor, visible: torch.Tensor) -> torch.Tensor:
        """The last states of new tokens. `visible` has a row for each, and a column for each token, old or new."""
        new, total = visible.shape
        if total > self._cache.shape[3]:
            self._cache = torch.nn.functional.pad(self._cache, (0, 0, 0, total + _SPARE_PLACES - self._cache.shape[3]))
        heads, kv_heads, width, detour = self._heads, self._kv_heads, self._width, self.detour
        angles = positions[:, None] * self._frequencies
        cos = angles.cos().repeat(1, 2).to(self._dtype)
        sin = torch.cat([-angles.sin(), angles.sin()], dim=1).to(self._dtype)
        # The query heads that share a key head go in as extra rows, so no key is copied.
        bias = torch.where(visible, 0.0, -torch.inf).to(self._dtype).repeat(heads // kv_heads, 1)
        shape = vectors.shape[1:]
        for layer, cache in zip(self._layers, self._cache[:, :, :, :total], strict=True):
            qkv = layer.qkv(rms_norm(vectors, shape, layer.first_norm, self._epsilon), detour)
            qkv = qkv.view(new, -1, width).transpose(0, 1).contiguous()
            turned = qkv[: heads + kv_heads]
            torch.addcmul(turned * cos, turned.roll(width // 2, -1), sin, out=turned)
            cache[0, :, total - new :] = qkv[heads:]
            keys, values = cache.chunk(2, 1)
            mixed = scaled_dot_product_attention(qkv[:heads].view(1, kv_heads, -1, width), keys, values, bias)
            vectors = vectors + layer.out(mixed.reshape(heads, new, width).transpose(0, 1).reshape(new, -1), detour)
            gate, up = layer.gate_up(rms_norm(vectors, shape, layer.second_norm, self._epsilon), detour).chunk(2, 1)
            vectors += layer.down(silu(gate) * up, detour)
        return rms_norm(vectors, shape, self._norm, self._epsilon)

    def keep(self, places: Sequence[int]) -> None:
        """Move these tokens to the front, to be the only old ones."""
        index = torch.tensor(places, device=self.device, dtype=torch.long)
        self._cache[:, :, :, : len(places)] = self._cache.index_select(3, index)
