import copy

import pytest
import torch
from peft import LoraConfig, get_peft_model
from transformers import LlamaConfig, LlamaForCausalLM

from models.training.adapter.frozen import freeze_in_integers
from models.training.adapter.lora import token_losses
from models.training.adapter.packing import Lesson, pack
from tests.inference.tiny import CPU, error
from vistdesk.inference.runtime.devices import pick_kernel

LESSONS = [Lesson("a", "kites fly:", "high"), Lesson("b", "kites fall:", "low")]


def encode(text):
    return [*text.encode()]


@pytest.fixture
def model():
    """Its lowest layer has no adapter."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 128, "intermediate_size": 128, "num_attention_heads": 2, "num_hidden_layers": 3}
    base = LlamaForCausalLM(LlamaConfig(vocab_size=128, initializer_range=0.05, **sizes))
    get_peft_model(base, LoraConfig(r=4, target_modules=r".*layers\.[12]\..*_proj", init_lora_weights=False))
    return base


def gradients(model):
    (losses := token_losses(model, pack(LESSONS, encode))).mean().backward()
    return losses.detach(), {name: weight.grad for name, weight in model.named_parameters() if weight.requires_grad}


def test_the_gradients_in_integers_are_those_in_floats(model):
    rounded = copy.deepcopy(model)
    freeze_in_integers(rounded, pick_kernel(CPU), frozen_layers=1)
    (exact_losses, exact), (losses, ours) = gradients(model), gradients(rounded)
    assert 0 < error(losses, exact_losses) < 0.02
    assert ours.keys() == exact.keys()
    assert max(error(ours[name], exact[name]) for name in exact) < 0.2
