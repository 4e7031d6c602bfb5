"""Our runners for small models of transformers' making."""

import torch

from vistdesk.inference.runtime.checkpoint import Checkpoint
from vistdesk.inference.runtime.kernels import Kernel
from vistdesk.inference.runtime.llama import Llama

CPU = torch.device("cpu")
FLOAT32 = Kernel(CPU)


def llama_from(model, folder, kernel=FLOAT32, adapter=None):
    model.save_pretrained(folder, max_shard_size="1MB")
    checkpoint = Checkpoint(folder)
    return Llama(checkpoint.config, checkpoint.under("model"), checkpoint.under("lm_head"), kernel, adapter)


def error(ours, exact):
    return float((ours - exact).norm() / exact.norm())
