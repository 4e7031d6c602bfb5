"""Run a SigLIP transformer, which SmolVLM's eyes and both sides of SigLIP 2 are."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from PIL.Image import Image, Resampling

from vistdesk.inference.runtime.chains import Product
from vistdesk.inference.runtime.checkpoint import Checkpoint
from vistdesk.inference.runtime.kernels import Kernel, Norm
from vistdesk.inference.runtime.threads import one_torch_thread

_ROWS_AT_ONCE = 256
"""The wide values of so many patches fit a CPU's cache."""


class _Layer:
    def __init__(self, layer: Checkpoint, kernel: Kernel, epsilon: float) -> None:
        def norm(name: str) -> Norm:
            return Norm(layer[f"{name}.weight"], layer[f"{name}.bias"], epsilon)

        def fused(*names: str, **options: Any) -> Product:
            def joined(kind: str) -> torch.Tensor:
                return torch.cat([layer[f"{name}.{kind}"] for name in names])

            return kernel.linear(layer.prefix + names[0], lambda: joined("weight"), joined("bias"), **options)

        self.qkv = fused(*(f"self_attn.{part}_proj" for part in "qkv"), after=norm("layer_norm1"))
        self.out = fused("self_attn.out_proj")
        self.up, self.down = fused("mlp.fc1", after=norm("layer_norm2")), fused("mlp.fc2", after="gelu")


class Tower:
    """The layers after a model's embeddings, and its `last` norm."""

    def __init__(self, model: Checkpoint, config: Any, kernel: Kernel, last: str) -> None:
        """SigLIP's configuration leaves out what is as in its base model."""
        self._kernel, epsilon = kernel, config.get("layer_norm_eps", 1e-6)
        self._last = kernel.function(Norm(model[f"{last}.weight"], model[f"{last}.bias"], epsilon))
        self._attend = kernel.attention(config.get("num_attention_heads", 12), config.get("hidden_size", 768))
        self._layers = kernel.built(
            lambda i: _Layer(model.under(f"encoder.layers.{i}"), kernel, epsilon),
            range(config.get("num_hidden_layers", 12)),
        )

    def __call__(self, sequences: torch.Tensor) -> torch.Tensor:
        """It changes the sequences, which are of one length."""
        count, length, width = sequences.shape
        vectors = sequences.view(-1, width)
        for layer in self._layers:
            vectors += layer.out(self._attend(layer.qkv(vectors).view(count, length, -1)).reshape(-1, width))
            for part in torch.split(vectors, _ROWS_AT_ONCE if self._kernel.bits else len(vectors)):
                part.add_(layer.down(layer.up(part)))
        return self._last(sequences)


class PictureTower:
    def __init__(self, model: Checkpoint, config: Any, kernel: Kernel, resampling: Resampling) -> None:
        self._kernel, self._resampling = kernel, resampling
        self._tower = Tower(model, config, kernel, "post_layernorm")
        self._side, self._patch = config.get("image_size", 224), config.get("patch_size", 16)
        self.grid: int = self._side // self._patch
        self._patches = kernel.placed(model["embeddings.patch_embedding.weight"].flatten(1).T)
        places = model["embeddings.position_embedding.weight"] + model["embeddings.patch_embedding.bias"]
        self._places = kernel.placed(places)

    def __call__(self, pictures: Sequence[Image]) -> torch.Tensor:
        """A vector for each patch of each RGB picture."""
        patch, grid = self._patch, self.grid
        pixels = np.stack([np.asarray(each.resize((self._side, self._side), self._resampling)) for each in pictures])
        squares = self._kernel.placed(torch.from_numpy(pixels)).div_(127.5).sub_(1)
        patches = squares.view(-1, grid, patch, grid, patch, 3).permute(0, 1, 3, 5, 2, 4).flatten(3).flatten(1, 2)
        return self._tower(patches @ self._patches + self._places)


class VisionEncoder:
    """SmolVLM's."""

    def __init__(self, checkpoint: Checkpoint, kernel: Kernel) -> None:
        model = checkpoint.under("model.vision_model")
        self._merged = checkpoint.config["scale_factor"]
        self._tower = PictureTower(model, checkpoint.config["vision_config"], kernel, Resampling.LANCZOS)
        weight = "model.connector.modality_projection.proj.weight"
        self._connector = kernel.linear("connector", lambda: checkpoint[weight])

    @one_torch_thread()
    @torch.inference_mode()
    def encode(self, picture: Image) -> torch.Tensor:
        """The vectors that stand for an RGB picture in a prompt."""
        side = self._tower.grid // self._merged
        squares = self._tower([picture]).view(side, self._merged, side, -1).transpose(1, 2)
        return self._connector(squares.reshape(side * side, -1))
