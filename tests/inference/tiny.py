"""Our runners for small models of transformers' making."""

import torch

from vistdesk.inference.runtime.checkpoint import Checkpoint
from vistdesk.inference.runtime.kernels import Kernel
from vistdesk.inference.runtime.llama import Llama

CPU = torch.device("cpu")
FLOAT32 = Kernel(CPU)


def llama_from(model, folder, kernel=FLOAT32, adapters=()):
    model.model.embed_tokens.weight.data = model.model.embed_tokens.weight.data.bfloat16().float()  # as published
    model.save_pretrained(folder)
    checkpoint = Checkpoint(folder)
    config = checkpoint.config | checkpoint.config["rope_parameters"]
    return Llama(config, checkpoint.under("model"), lambda: checkpoint["lm_head.weight"], kernel, adapters)


def error(ours, exact):
    return float((ours - exact).norm() / exact.norm())
