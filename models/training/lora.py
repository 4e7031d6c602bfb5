"""Train a LoRA adapter on the base language model, resuming from its last checkpoint."""

import json
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import load_file, save_file
from torch.nn.functional import cross_entropy, pad
from transformers import AutoModelForCausalLM, AutoTokenizer, get_linear_schedule_with_warmup

from models.training.corpus import MODELS
from models.training.hastening import hasten
from models.training.packing import Lesson, Pack, pack
from vistdesk.inference.hub import downloads
from vistdesk.inference.hub.catalog import ADAPTER_WEIGHTS, LANGUAGE
from vistdesk.inference.runtime import int8
from vistdesk.inference.runtime.devices import pick_device, pick_dtype

CHECKPOINT_EVERY = 50

Step = Sequence[Sequence[Lesson]]
"""The groups of lessons behind one update. Each group is one forward pass."""


@dataclass(frozen=True)
class Recipe:
    name: str
    rank: int
    learning_rate: float
    frozen_layers: int = 0
    """How many of the lowest layers are left as they are, which spares them the backward pass."""


def train(recipe: Recipe, steps: Sequence[Step], held_out: Step, out: Path, start: Path | None = None) -> None:
    """`start` is the folder of an adapter to go on from."""
    torch.manual_seed(0)
    device = pick_device("auto")
    folder = downloads.fetch([LANGUAGE], lambda progress: None)[LANGUAGE]
    tokenizer = AutoTokenizer.from_pretrained(folder)
    base: Any = AutoModelForCausalLM.from_pretrained(
        folder,
        dtype=torch.bfloat16 if pick_dtype(device) == torch.bfloat16 else torch.float32,  # float16 gradients vanish
        attn_implementation="eager",  # on a CPU, its backward pass is faster than the fused kernel's
    )
    config = LoraConfig(r=recipe.rank, lora_alpha=2 * recipe.rank, target_modules="all-linear")
    model = get_peft_model(base.to(device), config)
    for module in model.modules():
        # Autocast already rounds each adapter's input; PEFT's own cast would copy it twice more.
        module.cast_input_dtype_enabled = False
    if start:
        set_peft_model_state_dict(model, load_file(start / ADAPTER_WEIGHTS))
    base.model.layers[: recipe.frozen_layers].requires_grad_(False)
    if base.dtype == torch.float32 and int8.is_fast(device):
        hasten(base)
    weights = [p for p in model.parameters() if p.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=recipe.learning_rate, weight_decay=0.01, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(steps) // 25, len(steps))
    held_out_packs = [pack(group, tokenizer.encode) for group in held_out]

    checkpoint = MODELS / "checkpoints" / f"{recipe.name}.pt"
    checkpoint.parent.mkdir(exist_ok=True)
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=device)
        set_peft_model_state_dict(model, state["adapter"])
        optimizer.load_state_dict(state["optimizer"])
        schedule.load_state_dict(state["schedule"])
        log = state["log"]
    else:
        log = {"steps": 0, "tokens": 0, "held_out_before": _measure(base, held_out_packs)}
        print("held-out loss", log["held_out_before"], flush=True)

    for step in steps[log["steps"] :]:
        started = time.perf_counter()
        packs = [pack(group, tokenizer.encode) for group in step]
        labels = sum(len(p.labels) for p in packs)
        total = 0.0
        for one in packs:
            loss = token_losses(base, one).sum() / labels
            loss.backward()  # type: ignore[no-untyped-call]
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        log["steps"] += 1
        tokens = sum(len(p.tokens) for p in packs)
        log["tokens"] += tokens
        rate = tokens / (time.perf_counter() - started)
        print(f"step {log['steps']}/{len(steps)}  loss {total:.3f}  {rate:.0f} tokens/s", flush=True)
        if log["steps"] % CHECKPOINT_EVERY == 0:
            state = {
                "adapter": get_peft_model_state_dict(model),
                "optimizer": optimizer.state_dict(),
                "schedule": schedule.state_dict(),
                "log": log,
            }
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)

    log["held_out_after"] = _measure(base, held_out_packs)
    print("held-out loss", log["held_out_after"], flush=True)
    model.peft_config["default"].save_pretrained(str(out))
    halved = {name: w.half().cpu() for name, w in get_peft_model_state_dict(model).items()}
    save_file(halved, out / ADAPTER_WEIGHTS)
    (out / "training.json").write_text(json.dumps(asdict(recipe) | log, indent=2) + "\n")
    checkpoint.unlink(missing_ok=True)


def token_losses(model: Any, one: Pack) -> torch.Tensor:
    """The cross-entropy of each label. The output layer runs on labelled tokens alone."""
    device = model.device
    # A CPU compiles and caches kernels for each length that it meets, so keep the lengths few.
    padding = (0, -len(one.tokens) % 16)
    mask = pad(one.mask, padding * 2)
    bias = torch.zeros_like(mask, dtype=model.dtype).masked_fill(~mask, torch.finfo(model.dtype).min)
    with torch.autocast(device.type, model.dtype, enabled=model.dtype != torch.float32):
        logits = model(
            input_ids=pad(one.tokens, padding)[None].to(device),
            position_ids=pad(one.positions, padding)[None].to(device),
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
