import copy

import pytest
import torch
from peft import LoraConfig, get_peft_model
from transformers import LlamaConfig, LlamaForCausalLM

from vistdesk.inference.adapters import read_adapter
from vistdesk.inference.llama import Llama, Memory, Pass

TOKENS = torch.tensor([3, 1, 4, 1, 5, 9, 2])
CPU = torch.device("cpu")


@pytest.fixture
def base():
    torch.manual_seed(0)
    sizes = {"hidden_size": 48, "intermediate_size": 40, "num_attention_heads": 6, "num_key_value_heads": 2}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=50, num_hidden_layers=2, initializer_range=0.2, **sizes))
    for name, weight in model.named_parameters():
        if "norm" in name:
            torch.nn.init.uniform_(weight, 0.5, 1.5)
    return model.eval()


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


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float64, 1e-4), (torch.float32, 0.02), (torch.bfloat16, 0.3)])
def test_the_logits_are_those_of_transformers(base, dtype, tolerance):
    (ours,) = logits(Llama(base.model, base.lm_head, CPU, dtype))
    torch.testing.assert_close(ours, base(TOKENS[None]).logits[0], atol=tolerance, rtol=0)


def test_each_adapter_gives_what_peft_gives(base, tmp_path):
    expected = []
    for rank in (4, 2):
        config = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear", init_lora_weights=False)
        trained = get_peft_model(copy.deepcopy(base), config)
        trained.save_pretrained(tmp_path / str(rank))
        expected.append(trained(TOKENS[None]).logits[0])
    assert not torch.allclose(*expected, atol=0.5)
    model = Llama(base.model, base.lm_head, CPU, torch.float32, [read_adapter(tmp_path / name) for name in "42"])
    torch.testing.assert_close(logits(model, (False, True, False)), [*expected, expected[0]], atol=0.03, rtol=0)
