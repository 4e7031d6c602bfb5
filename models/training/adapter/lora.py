"""Train a LoRA adapter on the base language model, resuming from its last checkpoint."""

import json
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import load_file, save_file
from torch.nn.functional import cross_entropy
from transformers import AutoModelForCausalLM

from models.training.adapter.frozen import freeze_in_integers
from models.training.adapter.packing import Lesson, Pack, pack
from models.training.recipes import AdapterRecipe
from vistdesk.inference.hub import downloads
from vistdesk.inference.hub.catalog import ADAPTER_WEIGHTS, LANGUAGE
from vistdesk.inference.models.language import language_vocabulary
from vistdesk.inference.runtime.devices import pick_device, pick_kernel
from vistdesk.inference.runtime.threads import one_torch_thread

_CHECKPOINT_EVERY = 5

Step = Sequence[Lesson]
"""The lessons behind one update, which are one forward pass."""


@one_torch_thread()
def train(
    recipe: AdapterRecipe,
    steps: Sequence[Step],
    held_out: Sequence[Step],
    out: Path,
    checkpoint: Path,
    start: Path | None = None,
) -> None:
    """`start` is the folder of an adapter to go on from. `out` has the newest adapter from the first checkpoint on."""
    torch.manual_seed(0)
    folder = downloads.fetch([LANGUAGE], lambda progress: None)[LANGUAGE]
    model, encode = _adapted(folder, recipe, start), language_vocabulary(folder).encode
    base, weights = model.base_model.model, [p for p in model.parameters() if p.requires_grad]
    optimizer = torch.optim.AdamW(weights, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    log: dict[str, Any] = {"steps": 0, "tokens": 0}
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=base.device)
        for weight, saved in zip(weights, state["weights"], strict=True):
            weight.data.copy_(saved)
        optimizer.load_state_dict(state["optimizer"])
        log = state["log"]

    for step in steps[log["steps"] :]:
        started, one = time.perf_counter(), pack(step, encode)
        optimizer.param_groups[0]["lr"] = recipe.rate_at(log["steps"], len(steps))
        loss = token_losses(base, one).mean()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        log = {"steps": log["steps"] + 1, "tokens": log["tokens"] + len(one.tokens)}
        rate = len(one.tokens) / (time.perf_counter() - started)
        print(f"step {log['steps']}/{len(steps)}  loss {loss.item():.3f}  {rate:.0f} tokens/s", flush=True)
        if log["steps"] % _CHECKPOINT_EVERY == 0 or log["steps"] == len(steps):
            checkpoint.parent.mkdir(exist_ok=True)
            state = {"weights": weights, "optimizer": optimizer.state_dict(), "log": log}
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            _save(model, out)

    log["held_out_loss"] = _measure(base, [pack(step, encode) for step in held_out])
    (out / "training.json").write_text(json.dumps(asdict(recipe) | log, indent=2) + "\n")


def _adapted(folder: Path, recipe: AdapterRecipe, start: Path | None) -> Any:
    kernel = pick_kernel(pick_device("auto"))
    half = kernel.bits or kernel.dtype == torch.bfloat16  # float16 gradients vanish
    base: Any = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.bfloat16 if half else torch.float32)
    config = LoraConfig(
        r=recipe.rank,
        lora_alpha=recipe.alpha,
        target_modules=[f"{name}_proj" for name in "q k v o gate up down".split()],
        layers_to_transform=list(range(recipe.frozen_layers, base.config.num_hidden_layers)),
    )
    model = get_peft_model(base.to(kernel.device), config)
    model.peft_config["default"].base_model_name_or_path = LANGUAGE.repo
    if start:
        set_peft_model_state_dict(model, load_file(start / ADAPTER_WEIGHTS))
    if kernel.bits:
        freeze_in_integers(base, kernel, recipe.frozen_layers)
    return model


def _save(model: Any, out: Path) -> None:
    model.peft_config["default"].save_pretrained(str(out))
    weights = get_peft_model_state_dict(model, save_embedding_layers=False)
    save_file({name: weight.half().cpu() for name, weight in weights.items()}, out / ADAPTER_WEIGHTS)


def token_losses(model: Any, one: Pack) -> torch.Tensor:
    """The cross-entropy of each label. The output layer runs on labelled tokens alone."""
    device = model.device
    bias = torch.zeros_like(one.mask, dtype=model.dtype).masked_fill(~one.mask, torch.finfo(model.dtype).min)
    logits = model(
        input_ids=one.tokens[None].to(device),
        position_ids=one.positions[None].to(device),
        attention_mask=bias[None, None].to(device),
        logits_to_keep=one.sources.to(device),
        use_cache=False,
    ).logits[0]
    return cross_entropy(logits.float(), one.labels.to(device), reduction="none")


@torch.no_grad()
def _measure(model: Any, packs: Sequence[Pack]) -> dict[str, float]:
    losses = defaultdict(list)
    for one in packs:
        for task, loss in zip(one.tasks, token_losses(model, one).tolist(), strict=True):
            losses[task].append(loss)
            losses["all"].append(loss)
    return {task: round(fmean(values), 3) for task, values in sorted(losses.items())}
