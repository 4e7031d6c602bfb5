import copy
from dataclasses import replace

import pytest
import torch
from peft import LoraConfig, get_peft_model
from transformers import LlamaConfig, LlamaForCausalLM

from tests.inference.tiny import CPU, FLOAT32, error, llama_from
from vistdesk.inference.runtime.adapters import read_adapter
from vistdesk.inference.runtime.devices import pick_kernel
from vistdesk.inference.runtime.kernels import Kernel
from vistdesk.inference.runtime.llama import Memory, Pass

TOKENS = torch.tensor([3, 1, 4, 1, 5, 9, 2])


@pytest.fixture
def base():
    torch.manual_seed(0)
    sizes = {"hidden_size": 256, "intermediate_size": 128, "num_attention_heads": 4, "num_key_value_heads": 2}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=50, num_hidden_layers=2, initializer_range=0.06, **sizes))
    for name, weight in model.named_parameters():
        if "norm" in name:
            torch.nn.init.uniform_(weight, 0.5, 1.5)
    return model.eval().requires_grad_(False)


@torch.inference_mode()
def logits(model, detours=(False,)):
    """In two parts, so that the second reads the memory. Each of `detours` is a pass of its own, run together."""
    causal, memories = torch.ones(7, 7, dtype=torch.bool).tril(), [Memory() for _ in detours]
    parts = [
        model.run(
            [
                Pass(model.embed(TOKENS[a:b]), torch.arange(a, b), causal[a:b, :b], *own)
                for own in zip(memories, detours, strict=True)
            ]
        )
        for a, b in ((0, 4), (4, 7))
    ]
    return [model.logits(torch.cat(states)).float() for states in zip(*parts, strict=True)]


@pytest.mark.parametrize(
    ("kernel", "tolerance"),
    [
        (FLOAT32, 1e-5),
        (Kernel(CPU, torch.float16), 0.005),
        (Kernel(CPU, torch.bfloat16), 0.03),
        (pick_kernel(CPU), 0.1),
    ],
)
def test_the_logits_are_those_of_transformers(base, tmp_path, kernel, tolerance):
    (ours,) = logits(llama_from(base, tmp_path, kernel))
    assert error(ours, base(TOKENS[None]).logits[0]) < tolerance


def test_weights_from_the_cache_give_the_same_logits(base, tmp_path):
    cached = replace(pick_kernel(CPU), cache=tmp_path / "cache")
    first, *others = (logits(llama_from(base, tmp_path, kernel))[0] for kernel in (pick_kernel(CPU), cached, cached))
    assert all(map(first.equal, others))


def test_no_tensor_is_left_on_the_cpu_when_the_device_is_another(base, tmp_path):
    """Torch's meta device computes nothing, but refuses a mix of devices as a GPU does."""
    model = llama_from(base, tmp_path, Kernel(torch.device("meta"), torch.float16))
    tokens, visible = TOKENS.to("meta"), torch.ones(7, 7, dtype=torch.bool, device="meta")
    (states,) = model.run([Pass(model.embed(tokens), tokens, visible, Memory())])
    assert (model.logits(states).shape, states.device.type) == ((7, 50), "meta")


@pytest.mark.parametrize(("kernel", "tolerance"), [(FLOAT32, 0.005), (pick_kernel(CPU), 0.1)])
def test_each_adapter_gives_what_peft_gives(base, tmp_path, kernel, tolerance):
    expected = []
    for rank in (4, 2):
        config = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear", init_lora_weights=False)
        trained = get_peft_model(copy.deepcopy(base), config)
        trained.save_pretrained(tmp_path / str(rank))
        expected.append(trained(TOKENS[None]).logits[0].detach())
    assert error(*expected) > 0.5
    model = llama_from(base, tmp_path, kernel, [read_adapter(tmp_path / name) for name in "42"])
    for detours in ((False, True, False), (True, True)):
        for ours, detour in zip(logits(model, detours), detours, strict=True):
            assert error(ours, expected[detour]) < tolerance
