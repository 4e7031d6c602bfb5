"""Run a SigLIP transformer, which SmolVLM's eyes and both sides of SigLIP 2 are, with `spread` vectors.

Whatever is added to the vectors has its mean taken out first, so a layer norm has only their length left to set.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from PIL.Image import Image, Resampling
from torch.nn.functional import gelu

from vistdesk.inference.runtime.checkpoint import Checkpoint
from vistdesk.inference.runtime.kernels import Kernel, bounded, units
from vistdesk.inference.runtime.onnx_products import Product
from vistdesk.inference.runtime.rounding import BLOCK, HADAMARD, spread, spread_columns
from vistdesk.inference.runtime.threads import one_torch_thread

_ROWS_AT_ONCE = 256
"""The wide values of so many patches fit a CPU's cache."""


def centred(weight: torch.Tensor) -> torch.Tensor:
    """A matrix whose columns are to be added to the vectors."""
    return spread_columns(weight - weight.mean(0))


class _Layer:
    def __init__(self, layer: Checkpoint, kernel: Kernel) -> None:
        def normed(norm: str, weight: torch.Tensor, bias: torch.Tensor) -> Product:
            gain, shift = layer[f"{norm}.weight"], layer[f"{norm}.bias"]
            return kernel.product_of_units(
                layer.prefix + norm, lambda: spread(weight * gain), len(gain), bias + weight @ shift
            )

        def added(name: str) -> tuple[Product, torch.Tensor]:
            bias = centred(layer[f"{name}.bias"][:, None]).T
            return kernel.product(layer.prefix + name, lambda: centred(spread(layer[f"{name}.weight"]))), kernel.placed(
                bias
            )

        def qkv(kind: str) -> torch.Tensor:
            query, key, value = (layer[f"self_attn.{part}_proj.{kind}"] for part in "qkv")
            return torch.cat([query, key, spread_columns(value)])

        self.qkv = normed("layer_norm1", qkv("weight"), qkv("bias"))
        self.out, self.out_bias = added("self_attn.out_proj")
        self.up = normed("layer_norm2", layer["mlp.fc1.weight"], layer["mlp.fc1.bias"])
        self.down, self.down_bias = added("mlp.fc2")


class Tower:
    """The layers between a model's embeddings and its last norm."""

    def __init__(self, model: Checkpoint, config: Any, kernel: Kernel) -> None:
        """SigLIP's configuration leaves out what is as in its base model."""
        self._kernel, self._hadamard = kernel, kernel.placed(HADAMARD)
        epsilon, width = config.get("layer_norm_eps", 1e-6), config.get("hidden_size", 768)
        self._least = kernel.placed(torch.tensor(epsilon * width).sqrt())
        self._attend = kernel.attention(width // BLOCK)
        count = config.get("num_hidden_layers", 12)
        self._layers = kernel.built(lambda i: _Layer(model.under(f"encoder.layers.{i}"), kernel), range(count))

    def __call__(self, sequences: torch.Tensor) -> torch.Tensor:
        """From `centred` sequences of one length, which it changes, to their `units`."""
        count, length, width = sequences.shape
        vectors = sequences.view(-1, width)
        for layer in self._layers:
            qkv = layer.qkv(units(vectors, self._least)).view(count, length, -1)
            rows, scale = bounded(self._attend(qkv).reshape(vectors.shape))
            vectors.addcmul_(layer.out(rows), scale).add_(layer.out_bias)
            for part in torch.split(vectors, _ROWS_AT_ONCE if self._kernel.bits else len(vectors)):
                wide = gelu(layer.up(units(part, self._least)), approximate="tanh")
                rows, scale = bounded(spread(wide, self._hadamard))
                part.addcmul_(layer.down(rows), scale).add_(layer.down_bias)
        return units(vectors, self._least).view(sequences.shape)


class PictureTower:
    def __init__(self, model: Checkpoint, config: Any, kernel: Kernel, resampling: Resampling) -> None:
        self._kernel, self._resampling, self._tower = kernel, resampling, Tower(model, config, kernel)
        self._side, self._patch = config.get("image_size", 224), config.get("patch_size", 16)
        self.grid: int = self._side // self._patch
        self._patches = kernel.placed(centred(model["embeddings.patch_embedding.weight"].flatten(1)).T)
        places = model["embeddings.position_embedding.weight"] + model["embeddings.patch_embedding.bias"]
        self._places = kernel.placed(centred(places.T).T)

    def __call__(self, pictures: Sequence[Image]) -> torch.Tensor:
        """The `units` of each RGB picture's patches."""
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
        connector = checkpoint["model.connector.modality_projection.proj.weight"]
        gain, shift = (model[f"post_layernorm.{kind}"] for kind in ("weight", "bias"))
        count = self._merged**2
        self._connector = kernel.product_of_units(
            "connector",
            lambda: spread(connector * gain.repeat(count)),
            count * len(gain),
            connector @ shift.repeat(count),
        )

    @one_torch_thread()
    @torch.inference_mode()
    def encode(self, picture: Image) -> torch.Tensor:
        """The vectors that stand for an RGB picture in a prompt."""
        side = self._tower.grid // self._merged
        squares = self._tower([picture]).view(side, self._merged, side, -1).transpose(1, 2)
        return self._connector(squares.reshape(side * side, -1) / self._merged)
