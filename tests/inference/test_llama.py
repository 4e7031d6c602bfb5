import copy
import json
from dataclasses import replace

import pytest
import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoConfig, AutoModelForCausalLM

from tests.inference.tiny import CPU, FLOAT32, error, llama_from
from vistdesk.inference.runtime.adapters import read_adapter
from vistdesk.inference.runtime.checkpoint import Checkpoint
from vistdesk.inference.runtime.devices import pick_kernel
from vistdesk.inference.runtime.kernels import Kernel
from vistdesk.inference.runtime.llama import Llama, Memory, Pass

TOKENS = torch.tensor([3, 1, 4, 1, 5, 9, 2])


@pytest.fixture(params=[("llama", 256), ("smollm3", 512)], ids=["64-wide heads", "128-wide heads and NoPE"])
def base(request):
    kind, width = request.param
    torch.manual_seed(0)
    sizes = {"hidden_size": width, "intermediate_size": 128, "num_attention_heads": 4, "num_key_value_heads": 2}
    sizes |= {"vocab_size": 50, "num_hidden_layers": 2, "no_rope_layer_interval": 2, "initializer_range": width**-0.5}
    plain = {"pad_token_id": None, "bos_token_id": 0, "eos_token_id": 0, "tie_word_embeddings": False}
    model = AutoModelForCausalLM.from_config(AutoConfig.for_model(kind, **sizes, **plain))
    for name, weight in model.named_parameters():
        if "norm" in name:
            torch.nn.init.uniform_(weight, 0.5, 1.5)
    return model.eval().requires_grad_(False)


@torch.inference_mode()
def logits(model, passes=1):
    """In two parts, so that the second reads the memory. The passes are run together."""
    causal, memories = torch.ones(7, 7, dtype=torch.bool).tril(), [Memory() for _ in range(passes)]
    parts = [
        model.run([Pass(model.embed(TOKENS[a:b]), torch.arange(a, b), causal[a:b, :b], own) for own in memories])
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


@pytest.mark.parametrize(("kernel", "tolerance"), [(FLOAT32, 0.005), (pick_kernel(CPU), 0.15)])
def test_an_adapter_on_some_layers_gives_what_peft_gives(base, tmp_path, kernel, tolerance):
    config = LoraConfig(r=4, lora_alpha=16, target_modules=r".*layers\.1\..*_proj", init_lora_weights=False)
    trained = get_peft_model(copy.deepcopy(base), config)
    trained.save_pretrained(tmp_path / "adapter")
    expected = trained(TOKENS[None]).logits[0].detach()
    assert error(base(TOKENS[None]).logits[0], expected) > 0.5
    for ours in logits(llama_from(base, tmp_path, kernel, read_adapter(tmp_path / "adapter")), passes=2):
        assert error(ours, expected) < tolerance


def test_a_configuration_from_before_transformers_5_is_read_alike(base, tmp_path):
    (expected,) = logits(llama_from(base, tmp_path))
    config = json.loads((tmp_path / "config.json").read_bytes())
    config["rope_theta"] = config.pop("rope_parameters")["rope_theta"]
    weights = Checkpoint(tmp_path)
    assert logits(Llama(config, weights.under("model"), weights.under("lm_head"), FLOAT32))[0].equal(expected)
